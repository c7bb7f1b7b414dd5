"""Saving what holds a token."""

import json
import os
import tempfile


def save_secret_json(path: str, value: object) -> None:
    """Only its user can read it, and a reader finds the old content or the new, never a part."""
    folder, name = os.path.split(path)
    descriptor, draft = tempfile.mkstemp(prefix=f".{name}-", dir=folder)
    with open(descriptor, "w") as file:
        json.dump(value, file, indent=2)
        file.flush()
        os.fsync(descriptor)
    os.replace(draft, path)
