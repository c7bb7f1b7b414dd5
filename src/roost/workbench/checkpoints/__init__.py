"""Taking checkpoints, comparing them and going back to them."""
