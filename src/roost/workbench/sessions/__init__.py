"""A session's life: launch, stop, resume, delete."""
