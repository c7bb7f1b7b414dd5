"""The log of what roost removed or overwrote."""
