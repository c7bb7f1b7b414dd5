"""Presets: where they come from, and what they start."""

import pytest
from inline_snapshot import snapshot

from roost.client import Refusal
from tests.support.repos import commit, git, make_repo, write

SHIPPED = ["proposal", "session", "research", "code-review", "update-agents-md"]


def files(folder, prompt="say {{word}}", more=""):
    form = f'title = "Greet"\n{more}\n[field.word]\nrequired = true\n'
    return {f"{folder}/preset.toml": form, f"{folder}/prompt.md": prompt}


def first_message(roost, session):
    roost.wait(session, "waiting")
    parts = roost.json("transcript", session["id"])
    return next(part["text"] for part in parts if part["kind"] == "user")


def started_as_previewed(roost, name, *flags):
    preview = roost.json("preset", "run", name, *flags, "--preview")["text"]
    session = roost.json("preset", "run", name, *flags, "--with", "scripted", "--chat", "--detach")
    assert first_message(roost, session) == preview
    return session, preview


def test_a_broken_preset_is_listed_with_its_line_and_the_others_start(roost):
    write(roost.scratch, {"secret.md": "A secret"})
    write(roost.repo, files(".roost/presets/research") | files(".roost/presets/typo", "Hello\n{{wrod}}"))
    write(roost.repo, files(".roost/presets/linked") | files(".roost/presets/nosy", "See @~/.ssh/key"))
    (link := roost.repo / ".roost/presets/linked/prompt.md").unlink()
    link.symlink_to(roost.scratch / "secret.md")
    roost.ok("adopt")

    listing = roost.ok("preset")
    names = [line.split()[1] for line in listing.stdout.splitlines()[1:]]
    assert names == [*SHIPPED, "linked", "nosy", "project:research", "typo"]
    assert listing.stderr.replace(str(roost.repo), "…") == snapshot("""\
…/.roost/presets/linked/prompt.md is reached through a link. Put a copy in the link's place.
In …/.roost/presets/typo/prompt.md, line 2: the form has no field named wrod. Did you mean word?
""")
    with pytest.raises(Refusal, match="would attach unasked"):
        roost.client.preview_preset("nosy", project="app")

    run = ("preset", "run", "project:research", "--with", "scripted", "--detach")
    assert roost.run(*run).transcript + roost.run(*run, "--set", "word=hi").transcript == snapshot("""\
error: The form lacks word.
hint: Fill that in (--set word=…).
[exit 1]error: Someone else may have written the prompt of project:research.
hint: Read it with --preview, then add --yes.
[exit 1]\
""")
    previewed = roost.ok("preset", "run", "proposal", "--set", "request=Hi", "--set", "name=hi", "--preview")
    assert previewed.stderr == "Conditions: A git repository\n"
    session = roost.json(*run, "--set", "word=hi", "--yes")
    assert session["title"] == "say hi"
    write(session["path"], files(".roost/presets/planted"))
    assert "planted" not in [each["name"] for each in roost.client.presets(folder=session["path"])]
    with pytest.raises(Refusal, match="changed since you saw it"):
        roost.client.start_preset("project:research", project="app", values={"word": "a"}, previewed="say b")


@pytest.mark.full
def test_the_shipped_presets_send_what_they_preview(roost):
    write(notes := roost.scratch / "notes", {"a.md": ""})
    roost.ok("vault", "add", notes)
    asked = ("--set", "question=Why {{so}}?", "--set", "findings=Notes")
    research, text = started_as_previewed(roost, "research", *asked)
    assert (research["title"], research["readonly"]) == ("Research: Why {{so}}?", True)
    assert research["scope"]["editable"] == ["notes"]
    assert f"the vault notes, at {notes}." in text
    assert "runs in Readonly" in roost.run("preset", "run", "research", *asked, "--edit").stderr

    author, _ = started_as_previewed(roost, "session", "--set", "message=write a.txt A", "--name", "work")
    review, text = started_as_previewed(roost, "code-review", "--worktree", "work", "--set", "focus=Errors")
    assert (review["reviews"], review["readonly"], review["path"]) == (True, True, author["path"])
    assert "The files that changed: a.txt" in text
    assert text.endswith("Errors")

    git(roost.repo, "checkout", "-b", "topic")
    commit(roost.repo, {"b.txt": "B"})
    assert "topic has no commit" in roost.run("preset", "run", "code-review", "--set", "branch=topic").stderr
    review, _ = started_as_previewed(roost, "code-review", "--set", "branch=topic", "--set", "base=main")
    assert (review["reviews"], review["worktree"]) == (True, "review-topic")
    assert "b.txt" in roost.ok("diff", review["worktree"]).stdout

    idea, _ = started_as_previewed(roost, "proposal", "--set", "name=Dark", "--set", "request=Go dark")
    assert (idea["worktree"], bool(idea["proposal"])) == ("dark", True)
    assert not started_as_previewed(roost, "update-agents-md")[0]["readonly"]


@pytest.mark.full
def test_git_sources_and_the_users_own_are_added_arranged_and_removed(roost):
    needy = files("presets/needy", more='[needs]\nskills = ["pdf"]')
    make_repo(team := roost.scratch / "team", files("greet") | needy | {"docs/a.md": ""})
    make_repo(single := roost.scratch / "greet", files("."))
    assert roost.ok("preset", "add", team.as_uri()).stdout == "Added team, which has greet, needy.\n"
    assert roost.ok("preset", "add", single.as_uri()).stdout == "Added greet, which has greet:greet.\n"
    assert "There is no preset in" in roost.run("preset", "add", roost.repo.as_uri()).stderr
    assert "needs the skill pdf" in roost.run("preset", "run", "needy", "--set", "word=a", "--yes").stderr

    def prompt(name="greet"):
        return roost.client.preview_preset(name, project="app", values={"word": "hi"})["text"]

    commit(team, {"greet/prompt.md": "think {{word}}"})
    assert prompt() == "say hi"
    roost.ok("preset", "refresh")
    folder = roost.json("preset", "new", "greet", "--from", "greet")["folder"]
    assert prompt() == "think hi"
    write(folder, {"prompt.md": "/greet {{word}}"})
    assert (prompt(), prompt("team:greet")) == ("/greet hi", "think hi")
    assert "You have a preset named greet" in roost.run("preset", "new", "greet").stderr
    roost.ok("preset", "check", roost.json("preset", "new", "blank")["folder"])

    roost.ok("preset", "move", "needy", "1")
    roost.ok("preset", "off", "research")
    roost.ok("server", "restart")
    assert "switched off" in roost.run("preset", "run", "research").stderr
    assert roost.client.presets()[0]["id"] == "team:needy"
    roost.ok("preset", "rm", "team")
    kept = roost.json("preset", "rm", "user:greet")["kept"]
    roost.ok("preset", "check", kept)
    assert [each["name"] for each in roost.client.presets()] == [*SHIPPED, "blank", "greet"]
    write(roost.json("preset", "new", "greet")["folder"], {"prompt.md": "The second"})
    assert "You have a preset named greet" in roost.run("preset", "restore", "greet").stderr
    roost.ok("preset", "rm", "user:greet")
    roost.ok("preset", "restore", "user:greet")
    assert roost.client.preset("greet")["template"] == "The second"
    assert "No preset of yours named team" in roost.run("preset", "restore", "team").stderr

    roost.client.adopt(make_repo(roost.scratch / "far", files(".roost/presets/theirs")).as_uri())
    assert roost.client.preview_preset("theirs", project="far", values={"word": "a"})["text"] == "say a"


@pytest.mark.full
def test_in_a_terminal_it_asks_for_what_is_missing_and_shows_the_prompt(roost):
    write(notes := roost.scratch / "notes", {"a.md": ""})
    roost.ok("vault", "add", notes)
    terminal = roost.terminal("preset", "run", "research", "--with", "scripted", "--detach", rows=80)
    for asked, answer in [
        ("question:", "Why?"),
        ("You have notes", "nots"),
        ("no vault named nots", "notes"),
    ]:
        terminal.expect(asked)
        terminal.type(f"{answer}\r")
    terminal.expect("Start it?")
    terminal.expect("It may edit the vault notes")
    assert not roost.client.sessions()
    terminal.type("\r")
    assert terminal.wait() == 0
    assert roost.client.sessions()[0]["title"] == "Research: Why?"
