"""A sandbox's own repository, which borrows the project's objects and has a copy of its refs."""

import os
from collections.abc import Sequence

from roost.git import folders
from roost.git.bundles import IMPORTED
from roost.git.layout import open_checkout, registrations, repository_of
from roost.git.program import Git, line_separated
from roost.git.refs import pin
from roost.git.repository import current_branch
from roost.model.checkouts import Loan

_AS_LAST_COPIED = "roost-borrowed.json"
_SHALLOW_AS_LAST_COPIED = "roost-borrowed-shallow"


def borrow(repository: str, loans: Sequence[Loan], commits: Sequence[str]) -> None:
    """Make it if need be, and bring it up to date. What was changed here stays as it is."""
    for loan in loans:
        _borrow(os.path.normpath(os.path.join(repository, loan.folder)), loan)
    for commit in commits:
        pin(repository, IMPORTED + commit, commit)


def work_set_aside(path: str, starts: Sequence[str] | None = None) -> list[str]:
    """What only this repository has and no checkpoint shows: stashes, and commits on other branches.

    A commit that was lent to it counts as kept. With `starts`, only those do, and the project's refs.
    """
    checkout = open_checkout(path)
    git, copied = checkout.git, folders.read_json(f"{repository_of(checkout.git_dir)}/{_AS_LAST_COPIED}")
    elsewhere = line_separated(f"^{commit}" for commit in ("HEAD", *set(copied.values()), *(starts or ())))
    lent = ("--not", f"--glob={IMPORTED}*") if starts is None else ()
    walk = ("rev-list", "--ignore-missing", "--stdin", "--branches", *lent)
    only_here = set(git.lines(*walk, stdin=elsewhere))
    tips = (line.split(" ") for line in git.lines("branch", "--format=%(objectname) %(refname:lstrip=2)"))
    return [
        *(f"the branch {name[0]}" for tip, *name in tips if tip in only_here),
        *git.lines("stash", "list", "--format=%gd"),
    ]


def _borrow(git_dir: str, loan: Loan) -> None:
    record = os.path.join(git_dir, _AS_LAST_COPIED)
    if not os.path.exists(record):
        os.makedirs(git_dir, exist_ok=True)
        Git(git_dir).run("init", "--quiet", "--bare", "--template=", f"--object-format={loan.object_format}")
        for key, value in loan.settings.items():
            Git.of(git_dir).run("config", "--", key, value)
        for name, text in loan.files.items():
            if text:
                folders.write_whole(os.path.join(git_dir, name), line_separated([text]))
    folders.write_whole(f"{git_dir}/objects/info/alternates", line_separated([loan.objects]))
    _cut_history(git_dir, loan.shallow)
    refs, last = _refs_to_copy(git_dir, loan), folders.read_json(record)
    if (refs != last or not os.path.exists(record)) and _copy_refs(git_dir, refs, last):
        folders.write_json(record, refs)


def _cut_history(git_dir: str, cuts: Sequence[str]) -> None:
    """The user may have fetched more of a shallow history since, or another shallow branch."""
    path, record = os.path.join(git_dir, "shallow"), os.path.join(git_dir, _SHALLOW_AS_LAST_COPIED)
    if (last := set(folders.read_text(record).split())) != set(cuts):
        if now := set(folders.read_text(path).split()).difference(last).union(cuts):
            folders.write_whole(path, line_separated(sorted(now)))
        else:
            folders.remove(path)
        folders.write_whole(record, line_separated(cuts))


def _refs_to_copy(git_dir: str, loan: Loan) -> dict[str, str]:
    """No branch before the checkout has made its own, and never that one."""
    if not (own := _checked_out(git_dir)) and not loan.folder:
        return {ref: target for ref, target in loan.refs.items() if not ref.startswith("refs/heads/")}
    return {ref: target for ref, target in loan.refs.items() if ref not in own}


def _copy_refs(git_dir: str, refs: dict[str, str], last: dict[str, str]) -> bool:
    """As packed refs, which any ref that was moved here outranks. One file serves for 10,000 tags."""
    packed, lock = os.path.join(git_dir, "packed-refs"), os.path.join(git_dir, "packed-refs.lock")
    try:
        draft = open(lock, "xb")  # noqa: SIM115 - only this failure is let go
    except FileExistsError:
        return False  # git is packing them; they are copied another time
    with draft:
        lines = (line.partition(" ") for line in folders.read_text(packed).splitlines())
        present = {ref: target for target, _, ref in lines if ref.startswith("refs/")}
        own = _checked_out(git_dir)
        kept = {ref: target for ref, target in present.items() if last.get(ref) != target or ref in own}
        draft.write(line_separated(f"{target} {ref}" for ref, target in sorted({**refs, **kept}.items())))
    os.replace(lock, packed)
    return True


def _checked_out(git_dir: str) -> set[str]:
    return {f"refs/heads/{current_branch(Git.of(checkout))}" for checkout in registrations(git_dir)}
