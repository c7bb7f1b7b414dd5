"""One worktree's sandbox. Each process gets a fence of its own, around the same folders."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from roost.git import bundles, folders, large_files, loans, personal, scratch
from roost.holder.commands import bridge_command, hook_command, inside_command
from roost.holder.lifeline import DOOR, FOR_THE_AGENT
from roost.home import Home
from roost.model.checkouts import Loan
from roost.model.errors import Refusal, refusal_for
from roost.model.processes import Address, Fencing, ProcessSpec
from roost.model.scope import Grant
from roost.model.settings import FETCH_TIMEOUT
from roost.model.workspace_settings import SANDBOX_IMAGE, SANDBOX_LINGER, SANDBOX_START
from roost.places.environments import terminal_and_locale
from roost.places.host import Host
from roost.places.loopback import connect_to_loopback
from roost.places.place import Site, Stream
from roost.places.sandbox.fence import HOME, REPOSITORIES, RUNTIME, SCRATCH, TEMPORARY, Entry, Fence, Mount
from roost.places.sandbox.fences import Fences
from roost.places.sandbox.premises import Premises
from roost.places.sandbox.programs import holds
from roost.places.sandbox.relay import connect_through
from roost.places.sandbox.steward import FencedSteward
from roost.steward.commands import relay_command, steward_command

# As the first process, the shell reaps orphans, and gives a git that was cut off time to remove its locks.
_UNDER_A_SHELL = ("/bin/sh", "-c", '"$@"; status=$?; sleep 0.05; exit $status', "sh")


class Sandbox:
    local = False
    tenancy = None

    def __init__(self, home: Home, site: Site, outside: Host) -> None:
        self._site, self._outside = site, outside
        self._premises = Premises(home.path("sandboxes", site.key), site.path)
        self._fences = Fences(home, self._premises, site.settings)
        self._received: dict[str, str] = {}  # by checkout, the last commit that came out
        self.steward = FencedSteward(
            self._premises, home.path("records"), self._for_a_steward, lambda: site.settings()[SANDBOX_LINGER]
        )

    @property
    def shares_loopback(self) -> bool:
        return self._fence.shares_loopback

    @property
    def python(self) -> str:
        return self._fence.python

    async def get_ready(self, callers: Mapping[str, str]) -> None:
        if personal.is_personal(callers):  # the programs to show and the home to hide are still the server's
            callers = os.environ
        premises = self._premises
        image = self._site.settings()[SANDBOX_IMAGE] if premises.is_new else premises.ledger.image
        try:
            premises.note(
                image=image, callers={k: callers[k] for k in ("PATH", "HOME", "SHELL") if k in callers}
            )
        except OSError as error:
            raise refusal_for(error, premises.folder) from error
        await self._fences.require_working(self._mounts(), callers, self._site.settings()[SANDBOX_START])
        for key, git_dir in premises.ledger.lenders.items():
            with suppress(Refusal):  # the copy of its refs stays as it is
                await self.lend(git_dir, [], key)

    def environment(self, callers: Mapping[str, str]) -> dict[str, str]:
        return {**terminal_and_locale(callers), **self._fence.variables, "HOME": HOME}

    def trash_path(self, key: str) -> str:
        return os.path.join(self._premises.work, ".trash", key)

    def scratch_path(self, key: str) -> str:
        return f"{SCRATCH}/{key}"

    def path_outside(self, path: str) -> str:
        is_scratch = os.path.dirname(path) == SCRATCH
        return os.path.join(self._premises.folder, "scratch", os.path.basename(path)) if is_scratch else path

    def socket_path(self, key: str) -> str:
        return f"{TEMPORARY}/roost-{key}.socket"

    def address(self, process_id: str) -> Address:
        return self._outside.address(process_id)

    def hook_command(self, address: Address) -> tuple[str, ...]:
        return hook_command(self.python, RUNTIME, replace(address, socket=f"{DOOR}/{FOR_THE_AGENT}"))

    def bridge_command(self, address: Address) -> tuple[str, ...]:
        return bridge_command(self.python, RUNTIME, replace(address, socket=f"{DOOR}/{FOR_THE_AGENT}"))

    async def start(self, address: Address, spec: ProcessSpec) -> None:
        fence, door = self._fence, f"{address.socket}.door"
        mounts = [
            *self._mounts(scratch=holds(SCRATCH, spec.folder)),
            *(mount for grant in spec.grants for mount in _granted(grant)),
            Mount(address.private_folder, address.private_folder),
            Mount(door, DOOR),
        ]
        first = inside_command(fence.python, RUNTIME)
        entry = await asyncio.to_thread(fence.around, first, mounts, terminal=spec.terminal)
        patience = self._site.settings()[SANDBOX_START]
        fencing = Fencing(entry.argv, entry.environment, door, fence.relays_terminal, patience, fence.hint)
        await self._outside.start(address, replace(spec, fence=fencing))

    async def dial(self, address: Address) -> Stream:
        return await self._outside.dial(address)

    async def connect(self, target: int | str) -> Stream:
        if isinstance(target, int) and self.shares_loopback:
            return await connect_to_loopback(target)
        relay = relay_command(self.python, RUNTIME, target)
        return await connect_through(await asyncio.to_thread(self._fence.around, relay, self._mounts()))

    async def lend(self, git_dir: str, commits: Sequence[str], key: str) -> str:
        def describe() -> tuple[list[Loan], set[str]]:
            for commit in commits:
                scratch.fetch_what_is_missing(git_dir, commit, os.environ, timeout)
            lent = loans.describe(git_dir)
            return lent, {folder for loan in lent for folder in loans.folders_to_read(loan)}

        timeout, repository = self._site.settings()[FETCH_TIMEOUT], f"{REPOSITORIES}/{key}"
        lent, to_read = await asyncio.to_thread(describe)
        known = self._premises.ledger
        self._premises.note(
            borrowed=sorted({*known.borrowed, *to_read}), lenders={**known.lenders, key: git_dir}
        )
        await self.steward.borrow(repository, lent, commits)
        return repository

    async def collect(self, checkout: str, commit: str, git_dir: str) -> None:
        bundles.require_commit_id(commit)
        if (last := self._received.pop(checkout, None)) != commit:
            bundle = await self.steward.export_bundle(checkout, commit, [last] if last else [])
            await asyncio.to_thread(self._take, bundle, git_dir)
        self._received[checkout] = commit

    async def demolish(self) -> None:
        await self.steward.dismiss()
        await self._fences.clear_away()
        try:
            await asyncio.to_thread(folders.remove, self._premises.folder)
        except OSError as error:
            raise refusal_for(error, self._premises.folder) from error

    @property
    def _fence(self) -> Fence:
        return self._fences.current()

    def _take(self, bundle: bytes, git_dir: str) -> None:
        bundles.fetch(git_dir, bundle)
        try:
            for key, lender in self._premises.ledger.lenders.items():
                if lender == git_dir:
                    large_files.bring_out(self._premises.repositories, key, git_dir)
        except OSError as error:
            raise refusal_for(error, git_dir) from error

    def _mounts(self, *, scratch: bool = False, moving: bool = False) -> list[Mount]:
        return [*self._premises.mounts(scratch=scratch, moving=moving), Mount(self._outside.runtime, RUNTIME)]

    def _for_a_steward(self, moving: bool) -> Entry:
        argv = (*_UNDER_A_SHELL, *steward_command(self.python, RUNTIME))
        return self._fence.around(argv, self._mounts(scratch=True, moving=moving))


def _granted(grant: Grant) -> list[Mount]:
    """A vault's repository stays read-only: its hooks and settings run outside."""
    real, repository = os.path.realpath(grant.path), os.path.join(grant.path, ".git")
    is_guarded = grant.editable and os.path.exists(repository) and not os.path.islink(repository)
    return [Mount(real, grant.path, grant.editable), *([Mount(repository, repository)] if is_guarded else [])]
