"""Does the work of `roost backup`. It is a program of its own, so it needs no server.

It takes `write` or `restore` and the descriptor of the file, and prints the outcome as JSON.
"""

import json
import signal
import sys

from roost.home import Home
from roost.model.errors import Refusal, refusal_for
from roost.workbench.backups.restoring import restore_backup
from roost.workbench.backups.writing import write_backup


def outcome_of(action: str, descriptor: int) -> dict[str, object]:
    try:
        if action == "restore":
            with open(descriptor, "rb") as source:
                return {"set_aside": restore_backup(Home(), source)}
        with open(descriptor, "wb") as output:
            return {"unreadable": write_backup(Home(), output)}
    except Refusal as refusal:
        return {"refusal": refusal.to_json()}
    except OSError as error:
        return {"refusal": refusal_for(error, "the backup").to_json()}


if __name__ == "__main__":
    signal.signal(signal.SIGINT, lambda *_: sys.exit(128 + signal.SIGINT))  # tidies up, with no traceback
    print(json.dumps(outcome_of(sys.argv[1], int(sys.argv[2]))))
