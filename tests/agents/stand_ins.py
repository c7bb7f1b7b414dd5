"""A place for an adapter to ask its questions of, and a journal for its reader."""

import json
from dataclasses import dataclass, field

from roost.agents.harness import Launch, Output
from roost.model.intents import Outgoing
from roost.model.journal import Entry
from roost.model.options import Options
from roost.model.usage import Finding

HOOK = ("/opt/it's $HOME/python", "-c", 'say "hi"', "/records/a b")
CHECKOUT = "/home/ada/work/app"
WORKTREE = "/home/ada/.roost/worktrees/fix"
PRIVATE = "/home/ada/.roost/private"


@dataclass
class Around:
    """`answers` maps a word of a command to what it prints: text, an `Output`, or a function for one."""

    program: list[str]
    answers: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    environment: dict = field(default_factory=lambda: {"HOME": "/home/ada"})
    folder: str = WORKTREE
    ran: list = field(default_factory=list)

    async def run(self, argv, *, stdin="", until=None):
        self.ran.append(list(argv))
        answer = next(answer for word, answer in self.answers.items() if word in argv)
        answer = answer(argv, stdin) if callable(answer) else answer
        return Output(0, answer, "") if isinstance(answer, str) else answer

    async def write(self, path, text):
        self.files[path] = text

    async def read(self, path):
        content = {f"{WORKTREE}/.git": f"gitdir: {CHECKOUT}/.git/worktrees/fix\n", **self.files}.get(path)
        return json.dumps(content) if isinstance(content, dict) else content


def launch(*arguments, prompt=None, conversation=None, chat=False, **options):
    return Launch(
        options=Options(arguments=arguments, **options),
        prompt=prompt,
        conversation=conversation,
        hook=HOOK,
        python="/usr/bin/python3",
        private_folder=PRIVATE,
        worktree=WORKTREE,
        user_checkout=CHECKOUT,
        chat=chat,
    )


class Journal:
    """Each method adds an entry, and returns the events that the reader makes of it."""

    def __init__(self, harness):
        self.reader = self.reader_of(harness)
        self.count = 0
        self.now = 0.0

    def reader_of(self, harness):
        return harness.reader()

    def add(self, kind, **data):
        self.count += 1
        self.now += 0.1
        return self.reader.read(Entry(self.count, self.now, kind, data))

    def hook(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": "one", **fields}
        return self.add("hook", payload=json.dumps(payload), waits=event == "PermissionRequest")

    def lines(self, transcript, *lines):
        """Journal what a transcript reader finds in them."""
        found = [each for line in lines for each in transcript.read(line) if isinstance(each, Finding)]
        return [event for each in found for event in self.add("finding", id=each.id, finding=dict(each.data))]

    def screen(self, screen):
        title, text = screen
        return self.add("screen", text=text, title=title)


class ChatJournal(Journal):
    """Of an agent that speaks a protocol. Whatever the reader owes is sent at once, as roost would."""

    def __init__(self, harness, setup):
        super().__init__(harness)
        self.sent = []  # each of roost's lines, parsed
        self._gleaned = {}
        self.add("started", pid=1, holder_pid=2, setup=json.loads(json.dumps(setup)))

    def reader_of(self, harness):
        return harness.chat_reader()

    def add(self, kind, **data):
        events = super().add(kind, **data)
        for key, write in list(self.reader.owed().items())[:1]:
            events += self.send(write, key)
        return events

    def line(self, **message):
        return self.add("line", text=json.dumps(message))

    def send(self, write, key="sent"):
        self.sent += map(json.loads, write.text.splitlines())
        return self.add("sent", id=key, text=write.text)

    def say(self, text, **more):
        key = f"message-{self.count}"
        return self.send(self.reader.say(Outgoing(key, text, **more)), key)

    @property
    def gleaned(self):
        """All so far, each as it stands now."""
        for each in self.reader.gleanings():
            self._gleaned[type(each), getattr(each, "id", None) or repr(each)] = each
        return list(self._gleaned.values())
