"""Prints the facts for `roost doctor`. It is a program of its own, so it works when no server can."""

import asyncio
import json
import os

from roost.home import Home
from roost.workbench.doctor import examine

if __name__ == "__main__":
    facts = asyncio.run(examine(Home(), os.getcwd(), dict(os.environ)))
    print(json.dumps([fact.to_json() for fact in facts]))
