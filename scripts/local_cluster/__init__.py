"""What `scripts/cluster` runs."""
