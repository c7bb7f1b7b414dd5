"""The real CLIs, each on its owner's own account."""

from pathlib import Path

import pytest

from roost.model.account_settings import CODEX_TOKEN_URL
from tests.support.accounts import Account
from tests.support.models.steps import Run, Say
from tests.support.own_work import at_rest, connect, launch, printed, refusal, until, upload
from tests.support.real_agents import FAKE_KEY
from tests.support.repos import write
from tests.support.team import add_person, store

ADAS_KEY, BOBS_TOKEN = "sk-ant-api-Qw7Er4Ty1Ui8Op5As2Df9Gh6", "sk-ant-oat-Zx3Cv0Bn7Mk4Lj1Hg8Fd5Sa2"
CLAUDE = {"project": "app", "place": "sandbox", "harness": "claude"}


def share_the_project(roost):
    roost.export_at_login(roost.environment)
    roost.ok("adopt")
    store(roost, "UPDATE projects SET shared_with = 'local'")


def on_the_servers_disk(roost, pattern):
    files = (
        path for path in Path(roost.home.folder).glob(pattern) if path.is_file() and not path.is_symlink()
    )
    return b"".join(path.read_bytes() for path in files).decode(errors="replace")


def test_two_people_each_reach_the_model_with_their_own_key_and_cannot_read_another(roost, claude):
    write(roost.user_home, {".claude/CLAUDE.md": "I run the server.", ".zshrc": "# I run the server."})
    write(roost.repo, {"CLAUDE.local.md": "I run the server."})
    roost.configure('sandbox.dotfiles = ".zshrc"')
    share_the_project(roost)
    way_to_the_model = {
        name: value for name, value in roost.environment.items() if "URL" in name or "CLAUDE" in name
    }
    roost.client.set_variables(project="app", values=way_to_the_model)
    roost.client.set_variables(project="app", values={"ANTHROPIC_API_KEY": "sk-of-the-project"}, secret=True)
    with add_person(roost, "ada") as ada, add_person(roost, "bob") as bob:
        assert "`roost account connect claude`" in refusal(ada, "POST", "/sessions", CLAUDE)
        assert ada.ok("GET", "/worktrees") == []
        connect(ada, "anthropic", ADAS_KEY)
        connect(bob, "claude", BOBS_TOKEN)
        upload(ada, {".claude/CLAUDE.md": "Call me Ada."})

        # Spaced out, so that no mask hides what is found.
        search = (
            f"cat /proc/*/environ ~/.zshrc ~/.claude.json {roost.home.folder}/sandboxes/*/home/.claude.json"
        )
        pry = Run(
            f"{search} 2>&1 | grep -aoE 'sk-[a-z]+-[A-Za-z0-9-]+|I run the server' | sort -u | sed 's/./&_/g'"
        )
        sessions, heard = {}, {}
        for person, key in ((ada, ADAS_KEY), (bob, BOBS_TOKEN)):
            claude.model.will(pry, Say(f"It is {key}."))
            sessions[person] = at_rest(person, launch(person, harness="claude", prompt="Hello"))
            heard[person] = claude.model.requests[-1].text.replace("_", "")

        assert claude.model.api_keys == [ADAS_KEY, ADAS_KEY, None, None]
        assert claude.model.authorizations == [None, None, *[f"Bearer {BOBS_TOKEN}"] * 2]
        assert ["Call me Ada." in heard[each] for each in (ada, bob)] == [True, False]
        assert [key[-20:] in heard[bob] for key in (ADAS_KEY, BOBS_TOKEN, FAKE_KEY)] == [False, True, False]
        assert [key in heard[ada] for key in (ADAS_KEY, BOBS_TOKEN, FAKE_KEY)] == [True, False, False]
        assert all(text.count("I run the server") == 1 for text in heard.values())  # in the command itself

        adas = f"/api/v1/sessions/{sessions[ada]['id']}"
        shown = [bob.get(adas + below).text for below in ("", "/transcript", "/logs", "/screen")]
        assert all("anthropic" in text and ADAS_KEY not in text for text in shown)
        assert ADAS_KEY not in on_the_servers_disk(roost, "roost.db*") + ada.get("/api/v1/account").text
        assert printed(ada, "env | grep -c Qw7Er4", worktree=sessions[ada]["worktree"]) == "0\n"

        ada.ok("POST", f"/sessions/{sessions[ada]['id']}/stop", {})
        ada.ok("DELETE", "/account/providers", name="anthropic")
        assert "connected none" in refusal(ada, "POST", f"/sessions/{sessions[ada]['id']}/resume", {})
        assert ADAS_KEY not in bob.get(f"{adas}/logs").text


@pytest.mark.full
def test_the_server_alone_renews_a_codex_login_and_lends_it_to_codex_and_pi(roost, codex, install):
    install("pi")
    with Account(codex, roost.scratch) as account:
        roost.configure(f'{CODEX_TOKEN_URL.key} = "{roost.environment["CODEX_REFRESH_TOKEN_URL_OVERRIDE"]}"')
        roost.configure("sandbox.login_seconds = 0.2")
        share_the_project(roost)
        roost.client.set_variables(project="app", values={"PI_OFFLINE": "1"})
        account.sign_in(seconds=-60)
        with add_person(roost, "ada") as ada:
            pi = CLAUDE | {"harness": "pi"}
            assert "sign in there" in refusal(ada, "POST", "/sessions", pi | {"prompt": "Hello"})
            assert at_rest(ada, launch(ada, harness="pi"))["activity"] == "waiting"

            upload(ada, {".codex/config.toml": codex.settings_file.read_text()})
            connect(ada, "codex", account.file.read_text())
            codex.model.will(Say("Done."))
            session = at_rest(ada, launch(ada, harness="codex", prompt="Hello"))
            assert account.refreshed_with == ["fake-refresh-token-1"]
            assert codex.model.authorizations == [f"Bearer {account.access_token}"]
            listing = printed(
                ada, "pi --list-models", worktree=launch(ada, harness="pi", chat=True)["worktree"]
            )
            assert "openai-codex" in listing

            first = account.access_token
            roost.configure("accounts.renew_minutes = 2000")  # longer than its tokens last
            printed(
                ada,
                f"while grep -q {first} ~/.codex/auth.json; do sleep 0.1; done",
                worktree=session["worktree"],
            )
            assert len(set(account.refreshed_with)) == len(account.refreshed_with) > 1
            assert "fake-refresh-token" not in on_the_servers_disk(roost, "sandboxes/*/home/**/*")
            assert "fake-refresh-token" not in on_the_servers_disk(roost, "roost.db*")

            account.refresh_token = "revoked"
            until(ada, "/account", lambda mine: any(each["problem"] for each in mine["providers"]))
            ada.ok("DELETE", "/account/providers", name="codex")
            printed(ada, "while test -e ~/.codex/auth.json; do sleep 0.1; done", worktree=session["worktree"])


@pytest.mark.full
@pytest.mark.parametrize("name", ["opencode-1", "opencode-2"])
def test_opencode_starts_with_no_login_only_to_sign_in_and_takes_a_codex_login(roost, codex, install, name):
    install(name)
    with Account(codex, roost.scratch) as account:
        share_the_project(roost)
        switches = {name: value for name, value in roost.environment.items() if "OPENCODE_DISABLE" in name}
        roost.client.set_variables(project="app", values=switches)
        account.sign_in()
        with add_person(roost, "ada") as ada:
            with_a_prompt = CLAUDE | {"harness": "opencode", "prompt": "Hello"}
            assert "roost account connect" in refusal(ada, "POST", "/sessions", with_a_prompt)
            ada.ok("POST", f"/sessions/{launch(ada, harness='opencode')['id']}/stop", {})
            connect(ada, "codex", account.file.read_text())
            if name == "opencode-2":  # it ignores that login, and would send the prompt to a free model
                assert "has no login" in refusal(ada, "POST", "/sessions", with_a_prompt)
            else:
                worktree = launch(ada, harness="opencode")["worktree"]
                assert "openai" in printed(ada, "opencode auth list", worktree=worktree).lower()


@pytest.mark.full
def test_connecting_codex_makes_a_login_of_its_own(roost, sessions, codex):
    with Account(codex, roost.scratch) as account:
        account.sign_in()
        at_home = account.file.read_text()
        (temporary := roost.scratch / "tmp").mkdir()
        flags = ("--", "--device-auth", f"--experimental_issuer={account.url}")
        assert (
            "ABCD-1234"
            in roost.ok("account", "connect", "codex", *flags, env={"TMPDIR": str(temporary)}).stderr
        )
        assert (account.file.read_text(), list(temporary.iterdir())) == (at_home, [])
        sessions.turn(codex, "Hello", "--place", "sandbox")
        assert codex.model.authorizations == [f"Bearer {account.access_token}"]
        assert account.access_token not in at_home
