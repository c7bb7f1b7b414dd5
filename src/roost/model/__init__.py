"""Types and rules. Pure: no I/O, and only the standard library."""
