"""Jobs and results in SQL. Functions here take a session and never commit; `Database.transaction` does."""
