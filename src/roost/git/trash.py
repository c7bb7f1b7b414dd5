"""Removing a checkout so that it can come back just as it was.

Its folder moves to the trash, and its git directory (index, reflog, submodules) to
`roost/trash/KEY` in the repository; both moves are renames. A receipt is written before either, so
every step can be repeated or reversed from it.
"""

import itertools
import os
from dataclasses import asdict, dataclass, field, replace

from roost.git import branches, folders, refs, relocating
from roost.git.failures import printable
from roost.git.layout import (
    Checkout,
    copy_index,
    git_dir_of,
    is_registration_of,
    registrations,
    repository_of,
    scratch_folder,
)
from roost.git.program import Git
from roost.git.repository import commit_of, current_branch
from roost.git.trees import empty_tree, index_entries, put_entries
from roost.model.errors import DiskFull, Invalid, Refusal

_MOST_REFLOG_ENTRIES = 1000


@dataclass(frozen=True)
class _Receipt:
    key: str
    has_folder: bool
    repository: str = ""  # empty if git no longer knew the folder
    git_dir: str = ""
    returned_git_dir: str = ""  # where that is to be, once it is on its way back
    linked_to: str = ""  # what the folder takes for it, if the repository has moved since
    branch: str | None = None  # that it was on
    tips: dict[str, str] = field(default_factory=dict)  # of that branch and of the one to delete
    branch_settings: dict[str, list[tuple[str, str]]] = field(default_factory=dict)

    @property
    def parked(self) -> str:
        return os.path.join(self.repository, "roost", "trash", self.key)

    @property
    def ref(self) -> str:
        return f"{refs.HIDDEN}trash/{self.key}"


def put(path: str, trash_path: str, key: str, delete_branch: str | None, repository: str | None) -> None:
    """`repository` is needed only to find what git has of a folder that was deleted by hand."""
    if not key.replace("-", "").replace("_", "").isalnum():
        raise Invalid(f"{key!r} can't name an entry of the trash.", hint="Use letters, digits and dashes.")
    receipt = _read(trash_path)
    if receipt is None:
        receipt = _describe(path, key, delete_branch, repository)
        _write(trash_path, receipt)
    if receipt.repository and not os.path.exists(receipt.parked):
        _keep_reachable(receipt)
        os.makedirs(os.path.dirname(receipt.parked), exist_ok=True)
        with folders.exclusive(receipt.repository):
            os.rename(receipt.git_dir, receipt.parked)
    if receipt.has_folder and not os.path.lexists(_files(trash_path)):
        os.rename(path, _files(trash_path))
    if delete_branch and delete_branch in receipt.tips:
        with folders.exclusive(receipt.repository):
            branches.delete(receipt.repository, delete_branch, receipt.tips[delete_branch])


def take_back(path: str, trash_path: str) -> None:
    """Reverse `put`, however far it got."""
    receipt = _read(trash_path)
    if receipt is None:
        if os.path.lexists(_files(trash_path)):
            raise Refusal(
                f"The receipt in {printable(trash_path)} is gone, so roost can't put that folder back.",
                hint=f"Copy what you need from {printable(_files(trash_path))}.",
            )
        folders.remove(trash_path)  # `put` got no further than the folder, or `empty` all but that far
        return
    is_away = os.path.lexists(_files(trash_path))
    if is_away and os.path.lexists(path):
        raise Refusal(f"{printable(path)} is in the way.", hint="Move it aside, then try again.")
    if receipt.repository and os.path.exists(receipt.parked):
        with folders.exclusive(receipt.repository):
            _return_branches(receipt)
            receipt = replace(receipt, returned_git_dir=_free_name(receipt.git_dir))
            _write(trash_path, receipt)
            os.makedirs(os.path.dirname(receipt.git_dir), exist_ok=True)
            os.rename(receipt.parked, receipt.returned_git_dir)
    if is_away:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.rename(_files(trash_path), path)
    linked_to = receipt.linked_to or receipt.git_dir
    if receipt.has_folder and receipt.returned_git_dir not in ("", linked_to):
        relocating.follow(path, linked_to, receipt.returned_git_dir)
    empty(trash_path)


def follow(trash_path: str, old: str, new: str) -> None:
    """Its repository has moved. The folder learns of that when it comes back."""
    if not (receipt := _read(trash_path)):
        return
    if not receipt.repository:  # it was removed after the move, so its git directory was never parked
        _write(trash_path, replace(receipt, linked_to=receipt.linked_to or old, returned_git_dir=new))
    elif receipt.repository == old:
        git_dir, linked_to = new + receipt.git_dir.removeprefix(old), receipt.linked_to or receipt.git_dir
        _write(trash_path, replace(receipt, repository=new, git_dir=git_dir, linked_to=linked_to))


def empty(trash_path: str) -> None:
    receipt = _read(trash_path)
    if receipt and os.path.isdir(receipt.repository):
        refs.unpin(receipt.repository, receipt.ref)
        folders.remove(receipt.parked)
    folders.remove(_files(trash_path))
    folders.remove(trash_path)


def _files(trash_path: str) -> str:
    return os.path.join(trash_path, "files")


def _read(trash_path: str) -> _Receipt | None:
    fields = folders.read_json(os.path.join(trash_path, "receipt.json"))
    return _Receipt(**fields) if fields else None


def _write(trash_path: str, receipt: _Receipt) -> None:
    folders.write_json(os.path.join(trash_path, "receipt.json"), asdict(receipt))


def _describe(path: str, key: str, delete_branch: str | None, repository: str | None) -> _Receipt:
    receipt = _Receipt(key, has_folder=os.path.lexists(path))
    known = [git_dir_of(path), *(registrations(repository) if repository else [])]
    git_dir = next((found for found in known if found and is_registration_of(found, path)), None)
    if git_dir is None:
        return receipt
    repository, branch = repository_of(git_dir), current_branch(Git.of(git_dir))
    names = filter(None, (branch, delete_branch))
    tips = {name: tip for name in names if (tip := branches.tip(repository, name))}
    settings = {name: branches.settings(repository, name) for name in tips}
    return replace(
        receipt, repository=repository, git_dir=git_dir, branch=branch, tips=tips, branch_settings=settings
    )


def _keep_reachable(receipt: _Receipt) -> None:
    """One commit has the index as its tree, and as parents every commit that the git directory names."""
    git = Git.of(receipt.git_dir)
    heads = [commit_of(git, name) for name in ("HEAD", "ORIG_HEAD", "MERGE_HEAD", "REBASE_HEAD")]
    reflog = git.attempt("rev-list", "--walk-reflogs", f"--max-count={_MOST_REFLOG_ENTRIES}", "HEAD", "--")
    own_refs = git.lines("for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/bisect")
    commits = [*heads, *receipt.tips.values(), *reflog.line.split(), *(commit_of(git, c) for c in own_refs)]
    parents = [word for commit in dict.fromkeys(commits) if commit for word in ("-p", commit)]
    tree = _index_tree(git, receipt.git_dir)
    keeper = git.line("commit-tree", "--no-gpg-sign", *parents, "-m", "roost trash", tree)
    refs.pin(receipt.repository, receipt.ref, keeper)


def _index_tree(git: Git, git_dir: str) -> str:
    with scratch_folder(Checkout(git_dir, git_dir)) as scratch:
        index = os.path.join(scratch, "index")
        copy_index(os.path.join(git_dir, "index"), index)
        git = git.with_index(index)
        try:
            sides = [entry for entry in index_entries(git, unusual_only=True) if entry.stage]
            aside = [side._replace(path=f"roost-conflicts/{side.stage}/{side.path}") for side in sides]
            put_entries(git, [*sides, *aside])
            return git.line("write-tree")
        except DiskFull:
            raise
        except Refusal:
            return empty_tree(git)  # a damaged index must not keep its worktree from being removed


def _return_branches(receipt: _Receipt) -> None:
    repository, branch = receipt.repository, receipt.branch
    if branch and (elsewhere := branches.checked_out_at(repository, branch)):
        raise Refusal(
            f"The branch {printable(branch)} is now checked out in {printable(elsewhere)}.",
            hint="Switch that checkout to another branch, then try again.",
        )
    now = {name: branches.tip(repository, name) for name in receipt.tips}
    for name, tip in receipt.tips.items():
        if now[name] not in (None, tip):
            raise Refusal(
                f"The branch {printable(name)} has moved since the worktree was removed.",
                hint="Give it another name with `git branch -m`, then try again.",
            )
    for name, tip in receipt.tips.items():
        if now[name] is None:
            branches.make(repository, name, tip, "roost: back from the trash")
        branches.put_settings(repository, name, receipt.branch_settings[name])


def _free_name(git_dir: str) -> str:
    """Another worktree of the same name may have been given it meanwhile."""
    names = itertools.chain([git_dir], (f"{git_dir}-{number}" for number in itertools.count(2)))
    return next(name for name in names if not os.path.lexists(name))
