"""What roost keeps: the SQLite database and the settings file."""
