"""New files that nobody would want in a repository's history."""

import re
from collections.abc import Collection

from roost.git.failures import printable
from roost.git.program import Git

_SECRET_NAME = re.compile(
    r"(^|/)(\.env(\.[^/]+)?|[^/]+\.env|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(p12|pfx|jks|keystore|kdbx|tfstate)"
    r"|\.netrc|\.pgpass|\.pypirc|\.git-credentials|credentials(\.json)?)$",
    re.IGNORECASE,
)
_A_TEMPLATE = re.compile(r"example|sample|template|\.dist$|defaults", re.IGNORECASE)
_SECRET_TEXT = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY",
    r"(AKIA|ASIA)[A-Z0-9]{16}",
    r"(gh[pousr]_[A-Za-z0-9]{36}|github_pat_[A-Za-z0-9_]{50}|glpat-[A-Za-z0-9_-]{20})",
    r"(sk-ant-|sk-proj-|sk_live_|xox[abp]-|npm_)[A-Za-z0-9_-]{24}",
    r"AIza[A-Za-z0-9_-]{35}",
)
_PATHS_AT_ONCE = 500


def among_new_files(git_dir: str, known: Collection[str], tip: str, largest: int) -> list[str]:
    """Those that any commit after the `known` ones adds, even if a later one deletes them, each with why."""
    git = Git.of(git_dir)
    found: dict[str, str] = {}
    for commit in git.lines("rev-list", "--no-merges", tip, "--not", *known, "--"):
        options = ("-r", "-z", "--root", "--no-commit-id", "--find-renames", "--diff-filter=A", "--name-only")
        added = git.fields("diff-tree", *options, commit, "--")
        for start in range(0, len(added), _PATHS_AT_ONCE):
            found |= _hazards(git, commit, added[start : start + _PATHS_AT_ONCE], largest)
    return [f"{printable(path)} ({why})" for path, why in sorted(found.items())]


def _hazards(git: Git, commit: str, paths: list[str], largest: int) -> dict[str, str]:
    found = {}
    for entry in git.fields("ls-tree", "-z", "--long", commit, "--", *paths):
        details, _, path = entry.partition("\t")
        if (size := details.split()[3]).isdigit() and int(size) > largest:
            found[path] = f"{int(size) / 2**20:,.0f} MB"
        elif _SECRET_NAME.search(path) and not _A_TEMPLATE.search(path.rpartition("/")[2]):
            found[path] = "named like a secret"
    patterns = (word for pattern in _SECRET_TEXT for word in ("-e", pattern))
    matches = git.ask("grep", "-z", "-l", "-I", "-E", "--no-textconv", *patterns, commit, "--", *paths) or ""
    return found | {
        match.partition(":")[2]: "holds what looks like a key" for match in matches.split("\0")[:-1]
    }
