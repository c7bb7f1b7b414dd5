"""`roost demo`: a tour of real commands, on a sample repository in a scratch home."""
