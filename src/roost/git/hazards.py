"""New files that nobody would want in a repository's history."""

import re
from collections.abc import Collection, Iterator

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
_NAMED = "named like a secret"
_PATHS_AT_ONCE = 500


def among_new_files(git_dir: str, known: Collection[str], tip: str, largest: int) -> list[str]:
    """Those that any commit after the `known` ones adds, even if a later one deletes them, each with why."""
    git = Git.of(git_dir)
    found: dict[str, str] = {}
    new: set[str] = set()
    for line in git.lines("rev-list", "--reverse", "--topo-order", "--parents", tip, "--not", *known, "--"):
        commit, *parents = line.split()
        written = []
        for origin, path in _written(git, commit, is_merge=len(parents) > 1):
            if origin is None or origin in new:
                written.append(path)
            elif _is_named_like_a_secret(path) and not _is_named_like_a_secret(origin):
                found[path] = _NAMED
        new.update(written)
        for start in range(0, len(written), _PATHS_AT_ONCE):
            found |= _hazards(git, commit, written[start : start + _PATHS_AT_ONCE], largest)
    return [f"{printable(path)} ({why})" for path, why in sorted(found.items())]


def _written(git: Git, commit: str, *, is_merge: bool) -> Iterator[tuple[str | None, str]]:
    """Each path that the commit itself writes, after the one that the file had before, if any."""
    options = ("-r", "-z", "--root", "--no-commit-id", "--name-status")
    fields = iter(git.fields("diff-tree", *options, "-c" if is_merge else "--find-renames", commit, "--"))
    for status in fields:
        first = next(fields)
        if status.startswith("R"):
            yield first, next(fields)
        elif "D" not in status:
            yield None if set(status) == {"A"} else first, first


def _is_named_like_a_secret(path: str) -> bool:
    return bool(_SECRET_NAME.search(path) and not _A_TEMPLATE.search(path.rpartition("/")[2]))


def _hazards(git: Git, commit: str, paths: list[str], largest: int) -> dict[str, str]:
    found = {}
    for entry in git.fields("ls-tree", "-z", "--long", commit, "--", *paths):
        details, _, path = entry.partition("\t")
        if (size := details.split()[3]).isdigit() and int(size) > largest:
            found[path] = f"{int(size) / 2**20:,.0f} MB"
        elif _is_named_like_a_secret(path):
            found[path] = _NAMED
    patterns = (word for pattern in _SECRET_TEXT for word in ("-e", pattern))
    matches = git.ask("grep", "-z", "-l", "-I", "-E", "--no-textconv", *patterns, commit, "--", *paths) or ""
    return found | {
        match.partition(":")[2]: "holds what looks like a key" for match in matches.split("\0")[:-1]
    }
