"""Bundles, which carry commits between repositories that share no git directory.

They are in git's own format, but are put together and taken apart here: `git bundle` needs a
ref for every commit and can't describe a shallow history, and before 2.46 fetching from a
bundle ignores `fetch.fsckObjects`.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from roost.git.failures import gist
from roost.git.layout import open_checkout, repository_of
from roost.git.program import Git, line_separated
from roost.git.refs import pin, pinned
from roost.model.errors import DiskFull, Invalid, refusal_for

_SIGNATURE = "# v3 git bundle"
_COMMIT = "refs/roost/bundle/"
_SHALLOW = "refs/roost/shallow/"  # marks a commit whose parents the sender lacks
IMPORTED = "refs/roost/imported/"
_EXPORTED = "refs/roost/exported/"
_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_REF = re.compile(r"([0-9a-f]{40}|[0-9a-f]{64}) (\S+)")
_FEW_OBJECTS = 100  # as in `git fetch`, fewer are stored loose, so that small packs don't pile up


@dataclass(frozen=True)
class _Bundle:
    object_format: str
    commits: list[str]
    shallow: list[str]
    pack: bytes


def make(
    git_dir: str, commits: Sequence[str], *, also: Sequence[str] = (), without: Sequence[str] = ()
) -> bytes:
    """`commits` and their history, except for what a receiver that has `without` already holds.

    `also` are the ids of more commits or tags to carry, for which it has no refs.
    """
    git = Git.of(git_dir)
    wanted = [git.line("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}") for name in commits]
    revisions = line_separated([*wanted, *also, *(f"^{commit}" for commit in without)])
    history = git.lines("rev-list", "--boundary", "--stdin", stdin=revisions)
    header = [
        _SIGNATURE,
        f"@object-format={git.line('rev-parse', '--show-object-format')}",
        *(line for line in history if line.startswith("-")),
        *(f"{commit} {_COMMIT}{commit}" for commit in wanted),
        *(f"{commit} {_SHALLOW}{commit}" for commit in sorted(_shallow(git_dir).intersection(history))),
        "",
    ]
    pack = git.run("pack-objects", "--quiet", "--stdout", "--revs", "--delta-base-offset", stdin=revisions)
    return line_separated(header) + pack.output


def those_kept(git_dir: str, objects: Sequence[str]) -> list[str]:
    """What was sent earlier may have been pruned here since."""
    found = Git.of(git_dir).lines("cat-file", "--batch-check=%(objectname)", stdin=line_separated(objects))
    return [line for line in found if _ID.fullmatch(line)]


def require_commit_id(named: object) -> None:
    """Anything else from a workspace could be taken for an option or a ref."""
    if not isinstance(named, str) or not _ID.fullmatch(named):
        raise Invalid("The workspace named something that is no commit.", hint="Run `git fsck` in it.")


def fetch(git_dir: str, bundle: bytes) -> list[str]:
    """Check the objects of a bundle from a workspace and store them. Returns its commits; moves no ref."""
    parsed = _parse(bundle)
    _store(Git.of(git_dir), parsed, "--strict")
    return parsed.commits


def import_into(git_dir: str, bundle: bytes) -> None:
    """Store a bundle from the server in a workspace's private repository, which is made if need be.

    The objects are the project's own history, where old flaws are common, so they are not checked.
    """
    parsed = _parse(bundle)
    try:
        os.makedirs(git_dir, exist_ok=True)
        if not os.path.isdir(os.path.join(git_dir, "objects")):  # the last thing that git makes
            object_format = f"--object-format={parsed.object_format}"
            Git(git_dir).run("init", "--quiet", "--bare", "--template=", object_format)
        if cut_off := set(parsed.shallow) - _shallow(git_dir):
            with open(os.path.join(git_dir, "shallow"), "ab") as file:
                file.write(line_separated(sorted(cut_off)))
    except OSError as error:
        raise refusal_for(error, git_dir) from error
    _store(Git.of(git_dir), parsed)
    for commit in parsed.commits:
        pin(git_dir, IMPORTED + commit, commit)


def export_from(checkout: str, commit: str, received: Sequence[str] = ()) -> bytes:
    """A bundle of `commit`, less what was brought here or `received` from here. It is kept for a restore."""
    git_dir = repository_of(open_checkout(checkout).git_dir)
    bundle = make(git_dir, [commit], without=[*pinned(git_dir, IMPORTED).values(), *received])
    pin(git_dir, _EXPORTED + commit, commit)
    return bundle


def _parse(bundle: bytes) -> _Bundle:
    header, _, pack = bundle.partition(b"\n\n")
    signature, *lines = header.decode(errors="replace").split("\n")
    refs = [match.groups() for line in lines if (match := _REF.fullmatch(line))]
    if signature not in (_SIGNATURE, "# v2 git bundle") or not refs or not pack.startswith(b"PACK"):
        raise _unusable("it is not a git bundle")
    return _Bundle(
        object_format="sha256" if "@object-format=sha256" in lines else "sha1",
        commits=[commit for commit, name in refs if not name.startswith(_SHALLOW)],
        shallow=[commit for commit, name in refs if name.startswith(_SHALLOW)],
        pack=pack,
    )


def _store(git: Git, bundle: _Bundle, *checks: str) -> None:
    few = int.from_bytes(bundle.pack[8:12]) < _FEW_OBJECTS
    unpack = ("unpack-objects", "-q") if few else ("index-pack", "--stdin", "--fix-thin")
    outcome = git.attempt(*unpack, *checks, stdin=bundle.pack)
    if outcome.status == 0:
        connected = ("rev-list", "--objects", "--quiet", "--stdin", "--not", "--all")
        outcome = git.attempt(*connected, stdin=line_separated(bundle.commits))
    if outcome.status != 0:
        refusal = git.refusal(unpack[0], outcome)
        raise refusal if isinstance(refusal, DiskFull) else _unusable(gist(outcome.errors))


def _shallow(git_dir: str) -> set[str]:
    try:
        with open(os.path.join(git_dir, "shallow"), encoding="ascii") as file:
            return set(file.read().split())
    except FileNotFoundError:
        return set()


def _unusable(why: str) -> Invalid:
    return Invalid(f"A bundle of commits can't be used: {why}.", hint="Run `git fsck` where it was made.")
