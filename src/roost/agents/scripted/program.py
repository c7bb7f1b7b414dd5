"""A scripted agent: a terminal program that takes each line of a message as a step.

It runs as a file of its own, in any place, so it imports nothing of roost's.

    say TEXT           answer with TEXT
    write PATH TEXT    write a file; \\n in TEXT is a new line
    run COMMAND        run a shell command
    ask TEXT           ask for permission, and end the turn unless the answer is y
    exit CODE          exit

With `--script FILE`, the first message is answered with that file's steps.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path


class Agent:
    def __init__(self, hook: list[str], history: Path) -> None:
        self.hook = hook
        self.history = history

    def tell(self, event: str, text: str = "") -> None:
        subprocess.run(self.hook, input=json.dumps({"event": event, "text": text}), text=True, check=False)

    def remember(self, line: str) -> None:
        with self.history.open("a", encoding="utf-8") as history:
            print(line, file=history)

    def turn(self, message: str, script: str) -> None:
        self.remember(f"> {message}")
        self.tell("turn", str(self.history))
        said = ""
        for step in filter(None, map(str.strip, script.splitlines())):
            verb, _, rest = step.partition(" ")
            if verb == "write":
                path, _, text = rest.partition(" ")
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                Path(path).write_text(text.replace("\\n", "\n") + "\n", encoding="utf-8")
                print(f"  wrote {path}")
            elif verb == "run":
                print(f"  $ {rest}")
                subprocess.run(rest, shell=True, check=False)
            elif verb == "ask":
                if not self.allowed(rest):
                    break
            elif verb == "exit":
                sys.exit(int(rest))
            else:
                said = rest if verb == "say" else "I am scripted. My steps are say, write, run, ask and exit."
                print(f"● {said}")
                self.remember(f"● {said}")
        self.tell("done", said)

    def allowed(self, action: str) -> bool:
        self.tell("permission", action)
        answer = input(f"  Allow {action}? [y/n] ")
        self.tell("settled")
        return answer.strip() == "y"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--hook", type=json.loads, required=True)
    parser.add_argument("--history", type=Path, required=True)
    parser.add_argument("--prompt", type=Path)
    parser.add_argument("--script", type=Path)
    parser.add_argument("--settings", default="")
    given = parser.parse_args()
    agent = Agent(given.hook, given.history)

    print(f"Scripted agent: no model is involved. {given.settings}".rstrip())
    resumed = agent.history.exists()
    if resumed:
        print(agent.history.read_text(encoding="utf-8"), end="")
    if given.prompt:
        message = given.prompt.read_text(encoding="utf-8")
        print(f"> {message}")
        scripted = given.script and not resumed
        agent.turn(message, given.script.read_text(encoding="utf-8") if scripted else message)
    else:
        agent.tell("ready")
    try:
        while True:
            if message := input("> "):
                agent.turn(message, message)
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    main()
