"""Hidden refs, which keep objects from git's garbage collection."""

from collections.abc import Mapping

from roost.git.program import Git, nul_separated
from roost.model.errors import Invalid

HIDDEN = "refs/roost/"
_AT_ONCE = 200  # deleting locks the packed refs, for which the user's git waits only a second


def pin(git_dir: str, ref: str, commit: str) -> None:
    """Point a hidden ref at `commit`. `ref` is a full name, or relative to `refs/roost/`."""
    Git.of(git_dir).run("update-ref", "--no-deref", "--", _hidden(ref), commit)


def pinned(git_dir: str, prefix: str) -> dict[str, str]:
    """The ref `prefix` or the refs below it, with what they point at. "a/1" does not cover "a/10"."""
    lines = Git.of(git_dir).lines("for-each-ref", "--format=%(refname) %(objectname)", _hidden(prefix))
    return {ref: target for ref, _, target in (line.partition(" ") for line in lines)}


def unpin(git_dir: str, prefix: str) -> None:
    """Delete what `pinned` lists."""
    if refs := pinned(git_dir, prefix):
        commands = nul_separated(f"delete {ref}\0" for ref in refs)
        Git.of(git_dir).run("update-ref", "--no-deref", "-z", "--stdin", stdin=commands)


def release(git_dir: str, refs: Mapping[str, str], keeper: str | None = None) -> None:
    """Delete refs that still point at these commits. The ref `keeper` first gets them as ancestors."""
    git, names = Git.of(git_dir), list(map(_hidden, refs))
    for batch in (names[first : first + _AT_ONCE] for first in range(0, len(names), _AT_ONCE)):
        if keeper:
            commits = dict.fromkeys([*pinned(git_dir, keeper).values(), *(refs[name] for name in batch)])
            parents = [word for commit in commits for word in ("-p", commit)]
            options = ("--no-gpg-sign", "-m", "roost keeps these for a borrower", *parents)
            pin(git_dir, keeper, git.line("commit-tree", *options, f"{refs[batch[-1]]}^{{tree}}"))
        commands = nul_separated(f"delete {name}\0{refs[name]}" for name in batch)
        git.run("update-ref", "--no-deref", "-z", "--stdin", stdin=commands)


def _hidden(ref: str) -> str:
    full = ref if ref.startswith("refs/") else HIDDEN + ref
    if not full.startswith(HIDDEN) or not full.removeprefix(HIDDEN).strip("/"):
        raise Invalid(f"{ref!r} is not one of roost's refs.", hint=f"Name a ref below {HIDDEN}.")
    return full
