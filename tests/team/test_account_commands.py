"""`roost account`, from a person's own machine."""

from contextlib import closing

import pytest
from inline_snapshot import snapshot

from roost.client.logins import Login, save_login
from tests.support.cli import Cli
from tests.support.leaks import SECRET
from tests.support.own_work import connect, printed
from tests.support.repos import script, write
from tests.support.team import add_person, store

pytestmark = pytest.mark.full


@pytest.fixture
def ada(roost):
    roost.ok("adopt")
    store(roost, "UPDATE projects SET shared_with = 'local'")
    with add_person(roost, "ada") as person:
        yield person


@pytest.fixture
def laptop(ada, tmp_path, system_path):
    with closing(Cli(tmp_path / "laptop", system_path)) as cli:
        save_login(cli.home, Login(ada.site, token=ada.token))
        yield cli


def test_secrets_are_typed_unseen_or_piped_in_and_each_change_is_audited(roost, laptop):
    terminal = laptop.terminal("account", "connect", "claude")
    terminal.expect("Your Claude Code token:")
    terminal.type(f"{SECRET}\r")
    assert terminal.wait() == 0
    assert SECRET not in terminal.contents()
    assert laptop.run("account", "connect", "openai", SECRET).transcript == snapshot("""\
error: A secret can't be an argument: `ps` and your shell's history would show it.
hint: Leave it out, and type it or pipe it in.
[exit 2]\
""")
    assert laptop.run("account", "connect", "codex").transcript == snapshot("""\
error: Codex makes that login, and it is not installed on this machine.
hint: Run `npm install -g @openai/codex`, or connect an API key as openai.
[exit 1]\
""")
    laptop.ok("account", "token", "git.example.test", stdin=f"{SECRET}\n")
    laptop.ok("account", "author", "Ada L <ada@example.test>")
    assert laptop.ok("account", "ssh-key").stdout.startswith("ssh-ed25519 ")
    laptop.ok("account", "ssh-key", "--rm")
    assert laptop.ok("account").transcript == snapshot("""\
accounts    claude
git author  Ada L <ada@example.test>
tokens      https://git.example.test
""")
    laptop.ok("account", "rm", "claude")
    assert [
        text for (text,) in store(roost, "SELECT text FROM audit_entries WHERE action LIKE 'account.%'")
    ] == snapshot(
        [
            "Connected their Claude Code token",
            "Connected their token for https://git.example.test",
            "Connected their SSH key",
            "Removed their SSH key",
            "Removed their Claude Code token",
        ]
    )
    assert roost.run("account", "ssh-key").transcript == snapshot("""\
error: You are the server's own user, so git goes by this machine's settings, keys and logins.
hint: Set those up as you would without roost, or invite yourself as a person of your own.
[exit 1]\
""")


def test_dotfiles_reach_a_workspace_without_the_logins_among_them(laptop, ada):
    home = laptop.user_home
    logins = {".config/gh/hosts.yml": SECRET, ".ssh/id": SECRET}
    write(home, {".zshrc": "one\n", ".config/old": "old\n", "large": b"x" * (5 << 20), **logins})
    script(home / ".config/tool", "echo ran")
    (home / ".config/key").symlink_to(home / ".ssh/id")
    assert laptop.ok("account", "dotfiles", "add", home / ".zshrc", ".config").transcript == snapshot("""\
Uploaded 3 files. Your processes get them when they next start.
Left out, as logins, repositories or links to elsewhere: .config/gh/hosts.yml, .config/key.
""")
    listing = "cd; .config/tool; find .zshrc .config -type f | sort"
    assert printed(ada, listing, name="w").split() == ["ran", ".config/old", ".config/tool", ".zshrc"]

    assert "over 500 files or 4 MB" in laptop.run("account", "dotfiles", "add", "large").stderr
    assert "no plain path below your home" in laptop.run("account", "dotfiles", "add", laptop.repo).stderr
    (home / ".config/old").unlink()
    laptop.ok("account", "dotfiles", "add", ".config")
    laptop.ok("account", "dotfiles", "rm", ".zshrc")
    assert [each["path"] for each in laptop.json("account", "dotfiles")] == [".config/tool"]
    assert printed(ada, "cd; ls -A .config; test -e .zshrc || echo gone", worktree="w").split() == [
        "tool",
        "gone",
    ]


def test_each_persons_status_goes_by_their_own_accounts(roost, ada):
    def state_for(person):
        person.ok("POST", "/status/look")
        harnesses = person.ok("GET", "/status")["status"]["harnesses"]
        return next(each["state"] for each in harnesses if each["name"] == "claude")

    with add_person(roost, "bob") as bob:
        assert state_for(ada) == "signed_out"
        connect(ada, "claude", SECRET)
        assert [state_for(ada), state_for(bob)] == ["ready", "signed_out"]
