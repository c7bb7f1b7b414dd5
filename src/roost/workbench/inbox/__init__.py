"""Who needs the user: listing, notifying and answering."""
