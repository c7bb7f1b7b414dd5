"""A scripted agent: a terminal program that takes each line of a message as a step.

It runs as a file of its own, in any place, so it imports nothing of roost's.

    say TEXT           answer with TEXT
    begin TEXT         begin an answer, which the next `say` ends
    write PATH TEXT    write a file; \\n in TEXT is a new line
    run COMMAND        run a shell command
    ask TEXT           ask for permission, and end the turn unless the answer is y
    call TOOL JSON     call one of roost's MCP tools, and print its result
    fail KIND TEXT     end the turn as an API error would, such as `limit`
    exit CODE          exit

With `--script FILE`, messages are answered with that file's steps: the nth message with its nth part.
Parts are set off by a line of `---`. Each turn counts as 110 tokens. With `--chat` it has no terminal, and
speaks lines of JSON.
"""

import argparse
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
import uuid
from pathlib import Path

LINE_BREAK = "\N{RETURN SYMBOL}"  # stands for one in a message that is typed as one line


class Terminal:
    def __init__(self, hook: list[str], record: Path) -> None:
        self.hook = hook
        self.record = record

    def tell(self, event: str, text: str = "", more: str = "") -> None:
        payload = json.dumps({"event": event, "text": text, "more": more})
        subprocess.run(self.hook, input=payload, text=True, check=False)

    def note(self, **part: object) -> None:
        with self.record.open("a") as lines:
            print(json.dumps({"at": time.time(), **part}), file=lines)

    def show(self, text: str) -> None:
        print(text)

    def run(self, command: str) -> tuple[int, str]:
        return subprocess.run(command, shell=True, check=False).returncode, ""

    def hear(self, prompt: str) -> tuple[str, list[str]]:
        return input(prompt).replace(LINE_BREAK, "\n"), []


class Pipes:
    def __init__(self) -> None:
        self.heard: queue.SimpleQueue[tuple[str, list[str]] | None] = queue.SimpleQueue()
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        for order in map(json.loads, sys.stdin):
            if "interrupt" in order:
                os.killpg(0, signal.SIGINT)
            elif "model" in order:
                self.tell("model", order["model"])
            else:
                self.heard.put((order["text"], order.get("images", [])))
        self.heard.put(None)

    def tell(self, event: str, text: str = "", more: str = "") -> None:
        self.note(event=event, text=text, more=more)

    def note(self, **part: object) -> None:
        sys.stdout.write(json.dumps(part) + "\n")

    def show(self, text: str) -> None:
        """There is no screen."""

    def run(self, command: str) -> tuple[int, str]:
        done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return done.returncode, (done.stdout + done.stderr).decode(errors="replace")

    def hear(self, prompt: str) -> tuple[str, list[str]]:
        if heard := self.heard.get():
            return heard
        raise EOFError


class Agent:
    def __init__(self, user: Terminal | Pipes, bridge: list[str], history: Path, *, readonly: bool) -> None:
        self.user = user
        self.bridge = bridge
        self.history = history
        self.readonly = readonly
        self.said = self.begun = ""

    def remember(self, line: str) -> None:
        with self.history.open("a", encoding="utf-8") as history:
            print(line, file=history)

    def turn(self, message: str, images: list[str], parts: list[str]) -> None:
        tally = self.history.with_name("tally.jsonl")
        earlier = len(tally.read_text().splitlines()) if tally.exists() else 0
        self.remember(f"> {message}")
        with tally.open("a") as lines:
            print(json.dumps({"id": f"{tally}:{earlier}", "at": time.time()}), file=lines)
        self.said, self.begun = "", ""
        try:
            self.user.note(part="user", id=uuid.uuid4().hex, text=message, images=images)
            self.user.tell("turn", str(self.history), message)
            steps = (parts[earlier] if earlier < len(parts) else message).splitlines()
            for verb, _, rest in (step.strip().partition(" ") for step in steps if step.strip()):
                if verb == "fail":
                    self.user.tell("failed", *rest.split(" ", 1))
                    return
                if verb != "ask":
                    self.step(verb, rest)
                elif not self.allowed(rest):
                    break
            self.user.tell("done", self.said)
        except KeyboardInterrupt:
            self.user.show("")
            self.user.tell("interrupted")

    def step(self, verb: str, rest: str) -> None:
        key = uuid.uuid4().hex
        if verb == "exit":
            sys.exit(int(rest))
        elif verb == "begin":
            self.begun, self.said = key, rest + " "
            self.user.note(part="agent", id=key, text=self.said, streaming=True)
        elif verb in ("write", "run", "call"):
            name, _, text = (rest, "", "") if verb == "run" else rest.partition(" ")
            call = {
                "part": "tool",
                "id": key,
                "name": verb,
                "subject": name,
                "text": text.replace("\\n", "\n"),
            }
            self.user.note(**call, state="running")
            state, output = self.use(verb, name, text)
            self.user.note(**call, state=state, output=output)
        else:
            words = (
                rest if verb == "say" else "I am scripted. My steps are say, write, run, ask, call and exit."
            )
            self.said = self.said + words if self.begun else words
            self.user.note(part="agent", id=self.begun or key, text=self.said)
            self.begun = ""
            self.user.show(f"● {self.said}")
            self.remember(f"● {self.said}")

    def use(self, verb: str, name: str, text: str) -> tuple[str, str]:
        """Returns the call's state and its output."""
        if verb == "call":
            result = self.call(name, json.loads(text or "{}"))
            self.user.show(f"  {name}: {result}")
            return "done", result
        if self.readonly:
            self.user.show(f"  may not {verb} in Readonly")
            return "refused", ""
        if verb == "run":
            self.user.show(f"  $ {name}")
            status, output = self.user.run(name)
            return "failed" if status else "done", output
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text.replace("\\n", "\n") + "\n", encoding="utf-8")
        self.user.show(f"  wrote {name}")
        return "done", ""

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
        self.user.tell("permission", action)
        answer, _ = self.user.hear(f"  Allow {action}? [y/n] ")
        self.user.tell("settled")
        return answer.strip() == "y"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--hook", type=json.loads, required=True)
    parser.add_argument("--bridge", type=json.loads, required=True)
    parser.add_argument("--history", type=Path, required=True)
    parser.add_argument("--prompt", type=Path)
    parser.add_argument("--script", type=Path)
    parser.add_argument("--settings", default="")
    parser.add_argument("--chat", action="store_true")
    parser.add_argument("--readonly", action="store_true")
    given = parser.parse_args()
    user = Pipes() if given.chat else Terminal(given.hook, given.history.with_name("record.jsonl"))
    agent = Agent(user, given.bridge, given.history, readonly=given.readonly)
    parts = given.script.read_text(encoding="utf-8").split("\n---\n") if given.script else []

    user.show(f"Scripted agent: no model is involved. {given.settings}".rstrip())
    if agent.history.exists():
        user.show(agent.history.read_text(encoding="utf-8").removesuffix("\n"))
    if given.prompt:
        message = given.prompt.read_text(encoding="utf-8")
        user.show(f"> {message}")
        agent.turn(message, [], parts)
    else:
        user.tell("ready")
    while True:
        try:
            message, images = user.hear("> ")
            if message:
                agent.turn(message, images, parts)
        except (EOFError, KeyboardInterrupt) as ending:
            if isinstance(ending, EOFError) or not given.chat:  # an interrupt may come just too late
                user.show("")
                return


if __name__ == "__main__":
    main()
