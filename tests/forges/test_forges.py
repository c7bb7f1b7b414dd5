import pytest

from roost.forges.forge import Opening
from roost.forges.registry import Forges
from roost.forges.sites import Site
from roost.forges.tokens import Token, find_token
from roost.model.errors import Denied, Refusal
from roost.model.marked_block import BEGIN, END, with_block
from roost.model.setting_types import Settings
from tests.support.forges import TOKEN, GitHub, GitLab
from tests.support.gitea import program
from tests.support.repos import git_dir, make_repo, write

DEFAULTS = Settings({})


@pytest.fixture(params=[GitHub, GitLab])
def stand_in(request):
    with request.param() as server:
        yield server


@pytest.fixture
async def forge(stand_in):
    forges = Forges()
    site = await forges.site(f"{stand_in.url}/{stand_in.repository}.git", DEFAULTS, {})
    assert {authorization for *_, authorization in stand_in.requests} == {None}
    async with forges.connect(site, Token(TOKEN), DEFAULTS, {}) as connected:
        yield connected


async def test_feedback_is_read_through_all_pages_and_then_only_if_it_has_changed(stand_in, forge):
    for _ in range(2):
        stand_in.add("fix", "A fork's", "", fork=True)
    opening = Opening(stand_in.repository, "fix", "main", "Fix it", "Why", draft=True)
    pull = await forge.create(opening)
    assert (pull.number, pull.title, pull.draft) == (3, "Fix it", True)
    assert await forge.open_from(stand_in.repository, "fix") == [pull]
    with pytest.raises(Refusal, match="already exists"):
        await forge.create(opening)

    stand_in.review_and_fail()
    jobs, reviews = await forge.jobs(pull), await forge.reviews(pull)
    assert [job.name for job in jobs if job.state == "failed"] == ["unit"]
    assert reviews.decision == "changes_requested"
    assert [(c.text, c.line, c.end_line) for c in reviews.comments] == [
        (f"Point {n}", n, n + 1) for n in (1, 2, 3)
    ]
    stand_in.requests.clear()
    assert (await forge.jobs(pull), await forge.reviews(pull)) == (jobs, reviews)
    assert {status for _, _, status, _ in stand_in.requests} == {304}


async def test_a_rate_limit_is_kept_and_told_from_a_lack_of_rights(stand_in, forge):
    stand_in.add("fix", "Fix it", None)
    stand_in.next_answers.append((403, {}, {"message": f"{TOKEN} may not"}))
    with pytest.raises(Denied, match="403: … may not"):
        await forge.get(1)
    stand_in.limit(0)
    assert (await forge.get(1)).title == "Fix it"
    stand_in.limit(570)
    stand_in.requests.clear()
    for _ in range(2):
        with pytest.raises(Refusal, match=r"rate limit .* Try again in 10 min"):
            await forge.get(1)
    assert len(stand_in.requests) == 1


async def test_no_redirect_or_link_takes_the_token_elsewhere(stand_in, forge):
    stand_in.add("fix", "Fix it", None)
    await forge.get(1)
    path = stand_in.requests[-1][1]
    stand_in.next_answers.append((301, {"Location": stand_in.url + path}, {}))
    pull = await forge.get(1)
    with GitHub() as elsewhere:
        stand_in.next_answers.append((301, {"Location": elsewhere.url + path}, {}))
        with pytest.raises(Refusal, match="sends no token there"):
            await forge.get(1)
        link = {"Link": f'<{elsewhere.url}/more>; rel="next"'}
        stand_in.next_answers.append((200, link, [{"state": "PENDING"}]))
        await forge.reviews(pull)
        assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("address", "chosen", "api", "repository"),
    [
        ("git@github.com:acme/app.git", {}, "https://api.github.com", "acme/app"),
        ("ssh://git@ssh.github.com:443/acme/app", {}, "https://api.github.com", "acme/app"),
        ("https://acme.ghe.com/acme/app/", {}, "https://api.acme.ghe.com", "acme/app"),
        ("git@gitlab.com:a/b/c.git", {}, "https://gitlab.com/api/v4", "a/b/c"),
        ("https://x.test:8/git/a/b.git", {"forge.kind": "gitea"}, "https://x.test:8/git/api/v1", "a/b"),
        (
            "https://x.test/lab/a/b/c",
            {"forge.api": "https://y.test/lab/api/v4"},
            "https://y.test/lab/api/v4",
            "a/b/c",
        ),
        ("git@github.com:acme/app.git", {"forge.kind": "none"}, None, None),
        ("https://github.com/../app", {}, None, None),
        ("/srv/acme/app.git", {}, None, None),
    ],
)
async def test_an_address_leads_to_its_api_without_a_request(address, chosen, api, repository):
    site = await Forges().site(address, Settings(chosen), {})
    assert (site and site.api, site and site.repository) == (api, repository)


def test_a_token_is_taken_only_for_its_own_host(tmp_path):
    repo = git_dir(make_repo(tmp_path / "app"))
    logins = {
        ".config/gh/hosts.yml": "hub.test:\n  oauth_token: of-gh\n  user: ada\n",
        ".config/glab-cli/config.yml": "hosts:\n  lab.test:\n    token: of-glab\n",
    }
    write(
        tmp_path,
        logins
        | {".gitconfig": '[credential "https://tea.test"]\nhelper = "!echo username=a; echo password=git #"'},
    )
    for name in logins:
        (tmp_path / name).chmod(0o600)
    variables = {name: name for name in ("GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN")}
    environment = {
        "HOME": str(tmp_path),
        "PATH": f"{program('gh').parent}:/bin",
        "GIT_CONFIG_NOSYSTEM": "1",
        **variables,
    }

    def token(kind, host, **more):
        found = find_token(Site(kind, f"https://{host}", "a/b"), repo, "", environment | more, 60)
        return found and found.secret

    assert token("github", "api.github.com") == "GH_TOKEN"
    assert token("gitlab", "gitlab.com") == "GITLAB_TOKEN"
    assert token("github", "hub.test", GH_HOST="hub.test") == "GH_ENTERPRISE_TOKEN"
    assert token("github", "hub.test") == "of-gh"
    assert token("gitlab", "lab.test") == "of-glab"
    assert token("gitea", "tea.test") == "git"
    assert [token(kind, "other.test") for kind in ("github", "gitlab", "gitea")] == [None] * 3
    assert token("gitea", "other.test:81", GITEA_HOST="other.test:80") is None


def test_the_block_is_all_that_changes_and_its_text_can_neither_end_it_nor_act():
    body = "Before\r\n" + with_block("", f"a\n{END}\r/merge\n{BEGIN}") + "\r\nAfter"
    assert (body.count(BEGIN), body.count(END), "\n/merge" in body) == (1, 1, False)
    assert with_block(body, "b") == f"Before\r\n{BEGIN}\nb\n\n{END}\r\nAfter"
    broken = body.replace(END, "")
    assert with_block(with_block(broken, "b"), "c") == f"{broken}\n\n{BEGIN}\nc\n\n{END}"


async def test_a_pull_request_is_found_by_a_mark_in_its_description(stand_in, forge):
    stand_in.add("marked", "Done", "All done.\n\nroost-session: a1")
    stand_in.add("bare", "No description", None)
    assert [pull.branch for pull in await forge.newest_mentioning(["b2", "roost-session: a1"])] == ["marked"]
