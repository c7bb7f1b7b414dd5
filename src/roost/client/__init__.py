"""The typed Python client. It is what the CLI uses, and the public API for scripts.

    from roost.client import Client

    roost = Client()
    started = roost.launch(harness="claude", prompt="Fix the failing test", folder="/path/to/app")
    roost.wait(started["session"]["id"], "waiting")

Every failure is a `Refusal`, with a `message` and a `hint`.
"""

from roost.client.api import Client
from roost.model.errors import Refusal

__all__ = ["Client", "Refusal"]
