"""Tasks: writing them, ordering them, starting agents on them, and reviewing what comes back."""
