import pytest

from roost.agents.registry import HARNESSES
from roost.git import personal
from roost.git.program import Git
from roost.model.accounts import provider_named, site_named
from roost.model.dotfiles import below_home, stays_at_home
from roost.model.errors import Invalid
from roost.model.remotes import is_on_a_host


def test_only_an_address_on_a_network_is_on_a_host():
    hosted = ["https://a.test/x", "ssh://git@a.test:22/x", "git@a.test:x/y.git", "git://a.test/x"]
    others = [
        "/srv/x",
        "../x",
        "file:///x",
        "FILE:///x",
        "file:/x",
        "ext::sh -c id",
        "fd::3",
        "ssh:///x",
        "s3://b/x",
    ]
    assert list(filter(is_on_a_host, hosted + others)) == hosted


@pytest.mark.parametrize(
    ("url", "token"),
    [
        ("https://a.test/x.git", "first"),
        ("https://A.test:443/x.git", "first"),
        ("http://b.test:3000/x.git", "second"),
        ("http://a.test/x.git", None),
        ("https://a.test:8443/x.git", None),
        ("https://a.test.b.test/x.git", None),
    ],
)
def test_git_and_the_forge_get_a_token_only_for_its_own_site(tmp_path, url, token):
    tokens = {site_named("A.test"): "first", site_named("http://b.test:3000/"): "second"}
    environment = personal.environment(str(tmp_path), "Ada <ada@a.test>", None, tokens)
    environment["GIT_CONFIG_NOSYSTEM"] = "1"
    filled = Git(str(tmp_path), environment).attempt("credential", "fill", stdin=f"url={url}\n\n".encode())
    assert (filled.line.partition("password=")[2] or None) == token == personal.token_in(environment, url)


@pytest.mark.parametrize("check", [provider_named, site_named])
def test_a_secret_in_the_place_of_a_name_is_not_quoted(check):
    with pytest.raises(Invalid) as refused:
        check("sk-ant_Secret123")
    assert "Secret123" not in str(refused.value)


@pytest.mark.parametrize(
    "path", ["", "~", "/etc/passwd", "../x", "a/../../x", "a\nb", "a\0b", "x" * 300, "\udcff"]
)
def test_a_dotfile_is_plainly_below_the_home(path):
    with pytest.raises(Invalid):
        below_home(path)


def test_no_harnesss_login_file_can_be_uploaded():
    files = [file for harness in HARNESSES.values() for file in harness.facts.login_files]
    assert files
    assert all(stays_at_home(f"{file.home}/{file.below}") for file in files)
