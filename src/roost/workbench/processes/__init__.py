"""Starting processes under holders, and following their journals."""
