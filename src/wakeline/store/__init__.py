"""The encrypted SQLite file, and all SQL."""
