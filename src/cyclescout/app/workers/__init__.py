"""Running jobs. `Worker.run_next_job` does that: `background` calls it in a thread, `broker` from Celery."""
