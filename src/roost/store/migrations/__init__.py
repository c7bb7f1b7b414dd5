"""Alembic's scripts. Imported only when a database is behind."""
