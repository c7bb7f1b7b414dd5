"""A harness in a private home: it gets its settings, its login and the variables that go with them."""

import asyncio
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from roost.agents.belongings import CERTIFICATES, PROXIES, Belongings, Move
from roost.agents.harness import Harness, Surroundings
from roost.model.access import is_machine_user
from roost.model.checkouts import CarriedFile
from roost.model.options import Options
from roost.model.records import Session
from roost.model.workspace_settings import SANDBOX_DOTFILES, dotfiles_in
from roost.workbench.accounts.signing_in import logins_for
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.surroundings import command_outside, surroundings_outside
from roost.workbench.homes.dotfiles import lay_dotfiles, users_home
from roost.workbench.homes.packing import Packed, pack
from roost.workbench.homes.uploaded import UploadedHome
from roost.workbench.profiles import variables_of
from roost.workbench.variables.values import values_of
from roost.workbench.worktrees.workspace import Workspace


@dataclass(frozen=True)
class Lodger:
    bench: Workbench
    workspace: Workspace
    harness: Harness
    options: Options
    callers: Mapping[str, str]
    variables: Mapping[str, str]  # an Agent's

    @classmethod
    def of(
        cls,
        bench: Workbench,
        workspace: Workspace,
        harness: Harness,
        session: Session,
        callers: Mapping[str, str],
    ) -> "Lodger":
        return cls(bench, workspace, harness, session.options, callers, variables_of(bench, session))

    async def move_in(self, there: Mapping[str, str], notices: list[str]) -> dict[str, str]:
        """Returns its environment, given that of any process there. On the host it is at home already."""
        place, facts = self.workspace.place, self.harness.facts
        if place.local:
            return dict(there)
        move, outside, belongings, barred = await self._survey()
        files, packed = await self._pack(move, outside, belongings) if self._is_at_hand else ({}, Packed())
        folders = {name: outside[name] for name in belongings.folder_variables if outside.get(name)}
        written = [_as_file(move, path, text) for path, text in belongings.files.items()]
        await lay_dotfiles(self.bench, self.workspace, self.callers)
        # Two Agents of one harness may each have a folder of settings.
        owner = " ".join((facts.name, *folders.values()))
        await place.steward.lay(move.private_home, owner, [*packed.files, *written])
        await self._lend(move, belongings.login)

        remarks = [
            f"{source} is too large, so the sandbox has only a part of it." for source in packed.too_much
        ]
        if left := ", ".join(belongings.logins_left_behind):
            remarks.append(f"{facts.title}'s login to {left} stays outside. {facts.fenced_sign_in_hint}")
        notices += [remark for remark in remarks if remark not in notices]
        patterns = (*PROXIES, *belongings.variables)
        passed = {name: outside[name] for name in outside if any(fnmatchcase(name, p) for p in patterns)}
        outranked = {*barred, *passed.keys() & move.connected} - self.variables.keys()
        inside = {name: move.inside(path) for name, path in (files | folders).items()}
        return {**passed, **_without(there, outranked), **inside}

    async def renew_login(self) -> None:
        """Only one that it has: a new server doesn't know the keys that it may have used instead."""
        move, _, belongings, _ = await self._survey()
        for path, text in belongings.login.items():
            if await self.workspace.steward.read(move.inside(path)) is not None:
                await self._lend(move, {path: text})

    @property
    def _is_at_hand(self) -> bool:
        """Whether its owner's machine is this one."""
        return is_machine_user(self.workspace.worktree.owner_id)

    async def _survey(self) -> tuple[Move, Mapping[str, str], Belongings, Collection[str]]:
        """It reads only its owner's own files, never any that an agent can have written.

        Last come the variables that a project may not give it, since they would sign it in as someone else.
        """
        bench, workspace, facts = self.bench, self.workspace, self.harness.facts
        owner_id, private_home = (
            workspace.worktree.owner_id,
            workspace.place.environment(self.callers)["HOME"],
        )
        logins = await logins_for(bench, owner_id, facts, self.variables)
        project = workspace.project  # the organization's owners set the variables of a shared one too
        is_trusted = self._is_at_hand and project.owner_id == owner_id and not project.shared_with
        barred = () if is_trusted and not logins.is_chosen else facts.accounts.variables
        projects, own = (
            _without(values_of(bench, project), barred),
            {**logins.keys, **self.variables},
        )
        uploaded = {each.path: each.content for each in bench.read.dotfiles.of(owner_id)}
        around: Surroundings
        if self._is_at_hand:
            machines = _without(bench.host.environment(self.callers), barred if logins.is_chosen else ())
            # The harness may run unfenced with these, so someone else's project has no say in them.
            outside = {
                **machines,
                **(projects if is_trusted else {}),
                **own,
                "HOME": users_home(self.callers),
            }
            around = surroundings_outside(self.harness, bench.host.steward, workspace.settings, outside)
        else:
            outside = {**projects, **own, "HOME": private_home}
            around = UploadedHome(
                command_outside(self.harness, workspace.settings, outside), outside, uploaded
            )
        move = Move(
            options=self.options,
            users_home=outside["HOME"],
            private_home=private_home,
            worktree=workspace.worktree.path,
            user_checkout=next((each.user_checkout for each in workspace.checkouts), None),
            given={**projects, **own},
            dotfiles=dotfiles_in(workspace.settings[SANDBOX_DOTFILES])
            if self._is_at_hand
            else list(uploaded),
            now=bench.now(),
            connected=list(logins.keys),
            chatgpt=logins.chatgpt,
        )
        async with bench.lock(f"{facts.name} login of {owner_id}"):  # or each would renew it
            return move, outside, await self.harness.belongings(around, move), barred

    async def _pack(
        self, move: Move, outside: Mapping[str, str], belongings: Belongings
    ) -> tuple[dict[str, str], Packed]:
        """What comes from this machine's disk, and the variables that name a file of that."""
        files = {
            name: path
            for name in (*CERTIFICATES, *belongings.file_variables)
            if name not in move.given and os.path.isabs(path := outside.get(name, ""))
        }
        sources = {
            move.below_home(path): move.users_home + path[1:] if path.startswith("~/") else path
            for path in (*files.values(), *belongings.copies)
        }
        return files, await asyncio.to_thread(pack, sources, self.bench.home, outside)

    async def _lend(self, move: Move, login: Mapping[str, str | None]) -> None:
        for path, text in login.items():
            files = [] if text is None else [_as_file(move, path, text)]
            await self.workspace.steward.lay(move.private_home, f"login {path}", files)


def _as_file(move: Move, path: str, text: str) -> CarriedFile:
    return CarriedFile(move.below_home(path), text.encode(errors="replace"))


def _without(variables: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name not in names}
