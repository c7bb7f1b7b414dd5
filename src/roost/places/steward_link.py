"""All that the server can ask of a steward. Paths are the place's own, and every failure is a `Refusal`."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from roost.model.changes import Snapshot
from roost.model.checkouts import CarriedFile, CheckoutPlan, Loan
from roost.model.writes import FileChange
from roost.places.steward_keeper import StewardKeeper


class StewardLink(StewardKeeper):
    async def create(self, plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
        await self._ask("create", plan, dict(environment))

    async def discard(self, plan: CheckoutPlan) -> None:
        await self._ask("discard", plan)

    async def lay_out_spare(self, plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
        await self._ask("lay_out_spare", plan, dict(environment))

    async def take_over_spare(self, plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
        await self._ask("take_over_spare", plan, dict(environment))

    async def carry(self, path: str, files: Sequence[CarriedFile]) -> None:
        await self._ask("carry", path, list(files))

    async def make_room(self, path: str, paths: Sequence[str]) -> list[str]:
        return cast(list[str], await self._ask("make_room", path, list(paths)))

    async def copy_files(
        self, top: str, folder: str, source: str, files: Mapping[str, str | None]
    ) -> tuple[list[str], dict[str, str]]:
        copied, left_out = await self._ask("copy_files", top, folder, source, dict(files))
        return copied, left_out

    async def note_arrival(self, path: str, paths: Sequence[str]) -> None:
        await self._ask("note_arrival", path, list(paths))

    async def lock_digests(self, path: str) -> dict[str, str]:
        return cast(dict[str, str], await self._ask("lock_digests", path))

    async def set_apart(self, path: str, folders: Sequence[str]) -> None:
        """Say which of a checkout's folders are its members'."""
        await self._ask("set_apart", path, list(folders))

    async def snapshot(
        self, path: str, *, size_limit: int, file_limit: int, since: Snapshot | None = None
    ) -> Snapshot:
        """One that goes on `since` another may lack what the watch has missed, or has yet to announce."""
        return cast(Snapshot, await self._ask("snapshot", path, size_limit, file_limit, since))

    async def snapshot_as_checked_out(self, path: str, *, size_limit: int, file_limit: int) -> Snapshot:
        return cast(Snapshot, await self._ask("snapshot_as_checked_out", path, size_limit, file_limit))

    async def save_for_restore(self, path: str, commit: str, *, size_limit: int, file_limit: int) -> Snapshot:
        """A snapshot that also holds everything that restoring `commit` would overwrite or delete."""
        return cast(Snapshot, await self._ask("save_for_restore", path, commit, size_limit, file_limit))

    async def restore(self, path: str, commit: str, saved: Snapshot) -> Snapshot:
        """Returns the files as they are afterwards."""
        return cast(Snapshot, await self._ask("restore", path, commit, saved))

    async def go_on_from(self, path: str, snapshot: Snapshot) -> None:
        """Make a new checkout like the one that the snapshot is of."""
        await self._ask("go_on_from", path, snapshot)

    async def bring_back(
        self, plan: CheckoutPlan, snapshot: Snapshot | None, environment: Mapping[str, str]
    ) -> bool:
        """A checkout whose folder was deleted. Returns whether it has the snapshot's files."""
        return bool(await self._ask("bring_back", plan, snapshot, dict(environment)))

    async def staged_otherwise(self, path: str) -> list[str]:
        return list(await self._ask("staged_otherwise", path))

    async def follow_repository(self, path: str, old: str, new: str) -> None:
        await self._ask("follow_repository", path, old, new)

    async def follow_from_trash(self, trash_path: str, old: str, new: str) -> None:
        await self._ask("follow_from_trash", trash_path, old, new)

    async def plan_update(
        self,
        path: str,
        now: Snapshot,
        theirs: str,
        source: str,
        author: tuple[str, str],
        rebase: Sequence[str] = (),
    ) -> str | None:
        """The commit of a plan for merging `theirs`, or None if the checkout has that already."""
        return cast(str | None, await self._ask("plan_update", path, now, theirs, source, author, rebase))

    async def update(self, path: str, plan: str) -> None:
        await self._ask("update", path, plan)

    async def take_update_back(self, path: str, plan: str) -> None:
        await self._ask("take_update_back", path, plan)

    async def trash(
        self,
        path: str,
        trash_path: str,
        *,
        key: str,
        delete_branch: str | None,
        repository: str | None = None,
    ) -> None:
        """Without `repository`, a folder that was deleted by hand leaves its branch and its entry in git."""
        await self._ask("trash", path, trash_path, key, delete_branch, repository)

    async def untrash(self, path: str, trash_path: str) -> None:
        await self._ask("untrash", path, trash_path)

    async def empty_trash(self, trash_path: str) -> None:
        await self._ask("empty_trash", trash_path)

    async def prepare_scratch(
        self, path: str, repository: str, commit: str, environment: Mapping[str, str], worktree: str
    ) -> None:
        await self._ask("prepare_scratch", path, repository, commit, dict(environment), worktree)

    async def under_way(self, path: str) -> str | None:
        """Such as "rebase", if the checkout is in the middle of one."""
        return cast(str | None, await self._ask("under_way", path))

    async def replace_head(self, path: str, old: str, new: str) -> None:
        await self._ask("replace_head", path, old, new)

    async def is_folder(self, path: str) -> bool:
        return bool(await self._ask("is_folder", path))

    async def paths_under(self, folder: str) -> list[str]:
        return cast(list[str], await self._ask("paths_under", folder))

    async def read(self, path: str) -> str | None:
        return cast(str | None, await self._ask("read", path))

    async def read_start(self, path: str, size: int) -> bytes | None:
        """The first `size` bytes of a file, or None if there is none to read."""
        return cast(bytes | None, await self._ask("read_start", path, size))

    async def write_new(self, path: str, content: bytes) -> None:
        """Make a private file, and its folders. Refuses if another is there."""
        await self._ask("write_new", path, content)

    async def rewrite(self, top: str, files: Mapping[str, bytes | None]) -> None:
        """Replace files of the checkout at `top`. None removes one."""
        await self._ask("rewrite", top, dict(files))

    async def lay(self, home: str, owner: str, files: Sequence[CarriedFile], *, yields: bool = False) -> None:
        """Make these all that `owner` has in a private home. With `yields`, other owners' files stay."""
        await self._ask("lay", home, owner, files, yields)

    async def move_folder(self, top: str, old: str, new: str) -> None:
        await self._ask("move_folder", top, old, new)

    async def new_lines(
        self, patterns: Sequence[str], offsets: Mapping[str, int]
    ) -> list[tuple[str, int, bytes]]:
        """For each matching file that has grown: its path, its next offset, and a batch of whole lines."""
        return [tuple(found) for found in await self._ask("new_lines", list(patterns), dict(offsets))]

    async def list_files(self, top: str, names: Sequence[str], most: int) -> list[Any]:
        """The path, size and time of each plain file at or below `names`, newest first."""
        return list(await self._ask("list_files", top, list(names), most))

    async def read_part(self, path: str, offset: int, size: int) -> bytes:
        return cast(bytes, await self._ask("read_part", path, offset, size))

    async def write_part(self, path: str, offset: int, content: bytes, modified: int) -> None:
        await self._ask("write_part", path, offset, content, modified)

    async def survey(
        self, folder: str, earlier: str | None, listing: str, since: float, *, skips_ignored: bool
    ) -> list[FileChange]:
        found = await self._ask("survey", folder, earlier, listing, since, skips_ignored)
        return [FileChange(*each) for each in found]

    async def which(self, program: str, *, folder: str, environment: Mapping[str, str]) -> str | None:
        return cast(str | None, await self._ask("which", program, folder, dict(environment)))

    async def run(
        self,
        argv: Sequence[str],
        *,
        folder: str,
        environment: Mapping[str, str],
        stdin: str = "",
        until: str | None = None,
        timeout: float,
    ) -> tuple[int | None, str, str]:
        """Its status (None if it ran out of time), stdout and stderr.

        With `until`, its stdin stays open until a line of stdout holds that.
        """
        arguments = (list(argv), folder, dict(environment), stdin, until, timeout)
        status, output, errors = await self._ask("run", *arguments, repeatable=False)
        return status, output, errors

    async def remove_folder(self, path: str) -> None:
        await self._ask("remove_folder", path)

    async def import_bundle(self, repository: str, bundle: bytes) -> None:
        """Store commits in a repository of the place's own, which is made if need be."""
        await self._ask("import_bundle", repository, bundle)

    async def borrow(self, repository: str, loans: Sequence[Loan], commits: Sequence[str]) -> None:
        await self._ask("borrow", repository, list(loans), list(commits))

    async def work_set_aside(self, path: str) -> list[str]:
        """In a repository of the place's own, in words."""
        return list(await self._ask("work_set_aside", path))

    async def left_behind(self, path: str, starts: Sequence[str]) -> list[str]:
        """In words, the commits that the next workspace would lack."""
        return list(await self._ask("left_behind", path, list(starts)))

    async def export_bundle(self, path: str, commit: str, received: Sequence[str] = ()) -> bytes:
        """A commit of the checkout at `path`, without the history that was imported or `received`."""
        return cast(bytes, await self._ask("export_bundle", path, commit, list(received)))
