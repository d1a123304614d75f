"""Settings, storage, jobs and their workers, the API, the dashboard and the command line."""
