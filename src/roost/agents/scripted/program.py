"""A scripted agent: a terminal program that takes each line of a message as a step.

It runs as a file of its own, in any place, so it imports nothing of roost's.

    say TEXT           answer with TEXT
    write PATH TEXT    write a file; \\n in TEXT is a new line
    run COMMAND        run a shell command
    ask TEXT           ask for permission, and end the turn unless the answer is y
    call TOOL JSON     call one of roost's MCP tools, and print its result
    fail KIND TEXT     end the turn as an API error would, such as `limit`
    exit CODE          exit

With `--script FILE`, messages are answered with that file's steps: the nth message with its nth part.
Parts are set off by a line of `---`. Each turn counts as 110 tokens.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

LINE_BREAK = "\N{RETURN SYMBOL}"  # stands for one in a message that is typed as one line


class Agent:
    def __init__(self, hook: list[str], bridge: list[str], history: Path) -> None:
        self.bridge = bridge
        self.hook = hook
        self.history = history

    def tell(self, event: str, text: str = "", more: str = "") -> None:
        payload = json.dumps({"event": event, "text": text, "more": more})
        subprocess.run(self.hook, input=payload, text=True, check=False)

    def remember(self, line: str) -> None:
        with self.history.open("a", encoding="utf-8") as history:
            print(line, file=history)

    def turn(self, message: str, parts: list[str]) -> None:
        tally = self.history.with_name("tally.jsonl")
        earlier = len(tally.read_text().splitlines()) if tally.exists() else 0
        script = parts[earlier] if earlier < len(parts) else message
        self.remember(f"> {message}")
        with tally.open("a") as lines:
            print(json.dumps({"id": f"{tally}:{earlier}", "at": time.time()}), file=lines)
        self.tell("turn", str(self.history), message)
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
            elif verb == "call":
                tool, _, arguments = rest.partition(" ")
                print(f"  {tool}: {self.call(tool, json.loads(arguments or '{}'))}")
            elif verb == "fail":
                self.tell("failed", *rest.split(" ", 1))
                return
            elif verb == "exit":
                sys.exit(int(rest))
            else:
                said = (
                    rest
                    if verb == "say"
                    else "I am scripted. My steps are say, write, run, ask, call and exit."
                )
                print(f"● {said}")
                self.remember(f"● {said}")
        self.tell("done", said)

    def call(self, tool: str, arguments: object) -> str:
        request = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        with subprocess.Popen(
            self.bridge, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as server:
            assert server.stdin
            assert server.stdout
            print(json.dumps(request), file=server.stdin, flush=True)
            result = json.loads(server.stdout.readline())["result"]
        text: str = ("refused: " if result["isError"] else "") + result["content"][0]["text"]
        self.remember(f"{tool}: {text}")
        return text if len(text) < 80 else text[:79] + "…"

    def allowed(self, action: str) -> bool:
        self.tell("permission", action)
        answer = input(f"  Allow {action}? [y/n] ")
        self.tell("settled")
        return answer.strip() == "y"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--hook", type=json.loads, required=True)
    parser.add_argument("--bridge", type=json.loads, required=True)
    parser.add_argument("--history", type=Path, required=True)
    parser.add_argument("--prompt", type=Path)
    parser.add_argument("--script", type=Path)
    parser.add_argument("--settings", default="")
    given = parser.parse_args()
    agent = Agent(given.hook, given.bridge, given.history)
    parts = given.script.read_text(encoding="utf-8").split("\n---\n") if given.script else []

    print(f"Scripted agent: no model is involved. {given.settings}".rstrip())
    if agent.history.exists():
        print(agent.history.read_text(encoding="utf-8"), end="")
    if given.prompt:
        message = given.prompt.read_text(encoding="utf-8")
        print(f"> {message}")
        agent.turn(message, parts)
    else:
        agent.tell("ready")
    try:
        while True:
            if message := input("> "):
                agent.turn(message.replace(LINE_BREAK, "\n"), parts)
    except (EOFError, KeyboardInterrupt):
        print()


if __name__ == "__main__":
    main()
