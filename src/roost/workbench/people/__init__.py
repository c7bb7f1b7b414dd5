"""Organizations, the people in them, and how those come and go."""
