"""What is each person's own on a server: provider accounts, git author and credentials, dotfiles."""
