"""One transcript for each session, whatever its harnesses and modes."""
