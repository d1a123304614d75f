"""Running jobs. `Worker.run_next_job` is the one job function: `local` calls it in a thread, `broker` from Celery."""
