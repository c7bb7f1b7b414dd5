"""The `kubernetes` place: a pod for each workspace. Only `api.py` needs the extra."""
