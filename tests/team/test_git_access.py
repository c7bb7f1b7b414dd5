"""Each person reaches a real Gitea as themselves, and never as the server's own user."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.gitea import Gitea
from tests.support.own_work import at_rest, printed, refusal, until
from tests.support.repos import commit, git, script, write
from tests.support.team import add_person, store

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def gitea():
    with closing(Gitea(ssh=True)) as server:
        yield server


@pytest.fixture
def repository(roost, gitea, request):
    """Private to ada and bob. The server's own user has every way in, as ada."""
    name = gitea.call("POST", "user/repos", name=request.node.name[:40], private=True)["full_name"]
    git(roost.repo, "push", "--quiet", gitea.signed_url(name), "main")
    gitea.once_ready("GET", f"repos/{name}/commits")
    gitea.call("PUT", f"repos/{name}/collaborators/bob", permission="write")
    token = gitea.tokens["ada"]
    helper = f"!printf 'username=ada\\\\npassword={token}\\\\n' #"
    settings = f'[user]\nname = The Server\nemail = server@example.com\n[credential]\nhelper = "{helper}"\n'
    write(
        roost.user_home, {".gitconfig": settings, ".netrc": f"machine 127.0.0.1 login ada password {token}\n"}
    )
    roost.environment |= {"GITEA_TOKEN": token, "GITEA_HOST": gitea.url}
    roost.export_at_login(roost.environment)
    return name


def landed(person, worktree):
    [landing] = person.ok("POST", "/landings", {"worktrees": [worktree]})
    return until(person, f"/landings/{landing['number']}", lambda now: now["over"])


def test_a_token_serves_its_owners_clone_fetch_push_and_pull_request(roost, gitea, repository):
    url, token = f"{gitea.url}/{repository}.git", gitea.tokens["bob"]
    roost.configure('forge.poll_seconds = 0.2\ngit.author = "The Server <server@example.com>"')
    with add_person(roost, "bob") as bob, add_person(roost, "eve") as eve:
        assert f"roost account token {gitea.url}" in refusal(bob, "POST", "/projects", {"source": url})
        from_a_clone = {"folder": f"{url}#main:", "arguments": ["true"], "place": "sandbox"}
        assert f"roost account token {gitea.url}" in refusal(bob, "POST", "/sessions", from_a_clone)
        bob.ok("POST", "/account/tokens", {"host": gitea.url, "token": token})
        bob.ok("PUT", "/account/author", {"author": "Bob B <bob@example.com>"})
        bob.ok("POST", "/projects", {"source": url, "name": "app"})
        store(roost, "UPDATE projects SET shared_with = 'local'")

        work = "echo a > a.txt; git add a.txt; git commit -qm A; echo b > b.txt"
        pry = f"(env; git config --list; git remote -v) | grep -c {token[:7]}"
        assert printed(bob, f"{work}; {pry}", name="bobs") == "0\n"
        assert landed(bob, "bobs")["url"]
        [pull] = gitea.call("GET", f"repos/{repository}/pulls")
        assert pull["user"]["login"] == "bob"
        git_dir = bob.ok("GET", "/projects")[0]["path"]
        people = git(git_dir, "log", "-2", "--format=%an <%ae> %cn", pull["head"]["sha"])
        assert people.splitlines() == ["Bob B <bob@example.com> Bob B"] * 2

        assert (
            printed(eve, "git commit -q --allow-empty -m E; git log -1 --format=%an; touch e", name="eves")
            == "eve\n"
        )
        assert "roost account token" in landed(eve, "eves")["hint"]
        assert "does not let you in" in str(
            eve.ok("POST", "/sessions", {"project": "app", "place": "sandbox", "arguments": ["true"]})[
                "notices"
            ]
        )

        roost.ok("server", "restart")  # the poll then has nothing but what is stored
        gitea.once_ready("POST", f"repos/{repository}/pulls/1/merge", Do="merge")
        until(bob, "/events", lambda events: any(each["type"] == "pull_request.merged" for each in events))
    files = (path for path in Path(roost.home.folder).rglob("*") if path.is_file())
    assert [path for path in files if token.encode() in path.read_bytes()] == []


def test_members_work_from_a_url_to_a_pull_request_and_go_on_with_each_others(roost, gitea, repository):
    commit(roost.repo, {"roost.toml": '[check.fed]\nrun = "test -f fed.txt"\n'})
    git(roost.repo, "push", "--quiet", gitea.signed_url(repository), "main")
    url, app = f"{gitea.url}/{repository}.git", {"project": "app"}
    with add_person(roost, "bob") as bob, add_person(roost, "ada") as ada:
        for person in (bob, ada):
            person.ok("POST", "/account/tokens", {"host": gitea.url, "token": gitea.tokens[person.name]})
        bob.ok("POST", "/projects", {"source": url, "name": "app"})
        bob.ok("POST", "/trust/approve", app | {"digest": bob.ok("POST", "/trust/show", app)["digest"]})
        bob.ok("PUT", "/projects/app/sharing")

        key = ada.ok("POST", "/tasks", app | {"title": "Feed it"})["key"]
        session = at_rest(ada, ada.ok("POST", f"/tasks/{key}/sessions", {"harness": "scripted"})["session"])
        ada.ok("POST", f"/sessions/{session['id']}/messages", {"text": "write fed.txt Yes\nfinish Fed."})
        until(ada, f"/worktrees/{session['worktree_id']}", lambda now: now["checks"] == "passed")
        until(ada, "/digest", lambda now: now["landing_orders"] and not now["running"])
        assert bob.ok("GET", "/digest")["landing_orders"] == []
        at_rest(ada, session)
        assert landed(ada, session["worktree_id"])["url"]

        for wish in ({"branch": session["branch"]}, {"pr": 1}):
            assert printed(bob, "cat fed.txt", **wish).strip() == "Yes"


def test_the_key_that_the_server_made_serves_over_ssh(roost, gitea, repository):
    url = f"{gitea.ssh_url}/{repository}.git"
    with add_person(roost, "bob") as bob:
        assert "roost account ssh-key" in refusal(bob, "POST", "/projects", {"source": url})
        public = bob.ok("POST", "/account/ssh-key")["ssh_key"]["public"]
        assert bob.ok("POST", "/account/ssh-key")["ssh_key"]["public"] == public
        assert "roost account ssh-key" in refusal(bob, "POST", "/projects", {"source": url})
        gitea.call("POST", "user/keys", "bob", title="roost", key=public)
        bob.ok("POST", "/projects", {"source": url, "name": "app"})

        roost.configure(f'[projects.app]\nforge.api = "{gitea.url}/api/v1"')
        printed(bob, "echo a > a.txt", name="bobs")
        assert "roost account token" in landed(bob, "bobs")["hint"]
        bob.ok("POST", "/account/tokens", {"host": gitea.url, "token": gitea.tokens["bob"]})
        assert landed(bob, "bobs")["url"]
        assert [path.name for path in Path(roost.home.path("people", bob.id)).iterdir()] == ["known_hosts"]

        bob.ok("DELETE", "/account/ssh-key")
        assert "roost account ssh-key" in refusal(bob, "POST", "/vaults", {"source": url})


def test_a_login_in_a_shared_checkouts_own_settings_serves_nobody_else(roost, gitea, repository):
    git(roost.repo, "remote", "add", "origin", gitea.signed_url(repository))
    roost.ok("adopt")
    store(roost, "UPDATE projects SET shared_with = 'local'")
    with add_person(roost, "eve") as eve:
        printed(eve, "touch e", name="eves")
        assert "serves nobody else" in landed(eve, "eves")["reason"]
        git(roost.repo, "remote", "set-url", "origin", f"{gitea.url}/{repository}.git")
        git(
            roost.repo,
            "config",
            "credential.helper",
            f"!printf 'username=ada\\npassword={gitea.tokens['ada']}\\n' #",
        )
        assert "does not let you in" in landed(eve, "eves")["reason"]
        git(roost.repo, "remote", "set-url", "origin", roost.scratch)
        assert "a folder on the server" in landed(eve, "eves")["reason"]
    assert [each["name"] for each in gitea.call("GET", f"repos/{repository}/branches")] == ["main"]


def test_the_servers_files_and_programs_are_out_of_reach(roost, gitea, repository):
    url, mark = f"{gitea.url}/{repository}.git", roost.scratch / "ran"
    with add_person(roost, "eve", "owner") as eve:
        for path, field in (("/projects", "source"), ("/vaults", "source"), ("/preset-sources", "url")):
            for source in (str(roost.repo), f"file://{roost.repo}", f"ext::touch {mark}"):
                assert re.search(
                    "no repository on a git host|no git URL", refusal(eve, "POST", path, {field: source})
                )
            assert "key files" in refusal(eve, "POST", path, {field: url, "ssh_key": "id_ed25519"})
            assert "has a login in it" in refusal(eve, "POST", path, {field: gitea.signed_url(repository)})
            sent = {"HOME": str(roost.user_home), "GIT_SSH_COMMAND": f"touch {mark} #"}
            for source in (url, f"{gitea.ssh_url}/{repository}.git"):
                assert "not let you in" in refusal(eve, "POST", path, {field: source, "environment": sent})
    assert not mark.exists()


def test_an_agents_variables_steer_no_program_on_the_server(roost):
    roost.ok("run", "--name", "hosted", "true")
    store(roost, "UPDATE projects SET shared_with = 'local'")
    script(program := roost.scratch / "bin/claude", f"echo ran > {roost.scratch}/ran")
    with add_person(roost, "eve") as eve:
        variables = {"PATH": str(program.parent), "ANTHROPIC_API_KEY": "sk-eves"}
        eve.ok("POST", "/agents/mine", {"harness": "claude", "variables": variables})
        for where in ({"worktree": "hosted"}, {"worktree": "hosted", "open": "cloud"}, {"place": "sandbox"}):
            refusal(eve, "POST", "/sessions", {"project": "app", "harness": "mine", "prompt": "Hi"} | where)
    assert not (roost.scratch / "ran").exists()
