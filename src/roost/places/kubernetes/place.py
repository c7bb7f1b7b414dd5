"""One workspace in a pod. It shares nothing with the server, which believes nothing that it says."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress

from roost.git import bundles
from roost.holder.commands import bridge_command, holder_command, hook_command
from roost.holder.multiplex import Declined
from roost.model.errors import Refusal, Unreachable
from roost.model.kubernetes_settings import POD_IMAGE
from roost.model.processes import Address, ProcessSpec
from roost.places.environments import terminal_and_locale
from roost.places.kubernetes import errands, lending
from roost.places.kubernetes.layout import HOME, OURS, PYTHON, RUNTIME
from roost.places.kubernetes.tenancy import Pod
from roost.places.place import Site, Stream


class InAPod:
    local = False
    shares_loopback = False
    python = PYTHON

    def __init__(self, site: Site, pod: Pod) -> None:
        self._site = site
        self.tenancy, self.steward = pod, pod.steward
        self._lending = asyncio.Lock()
        self._received: dict[str, str] = {}  # by checkout, the last commit that came out

    async def get_ready(self, callers: Mapping[str, str]) -> None:
        if (ledger := self.tenancy.ledger) and ledger.lacks_git:
            raise Refusal(
                "The pod's image lacks git, which roost runs inside.",
                hint=f"Install it on the PATH of the image that {POD_IMAGE.key} names.",
            )

    def environment(self, callers: Mapping[str, str]) -> dict[str, str]:
        of_its_image = self.tenancy.ledger.variables if self.tenancy.ledger else {}
        return {**terminal_and_locale(callers), **of_its_image, "HOME": HOME}

    def trash_path(self, key: str) -> str:
        return f"{OURS}/trash/{key}"

    def scratch_path(self, key: str) -> str:
        return f"{OURS}/scratch/{key}"

    def path_outside(self, path: str) -> None:
        return None

    def socket_path(self, key: str) -> str:
        return f"{OURS}/{key}.socket"

    def address(self, process_id: str) -> Address:
        return Address(f"{OURS}/records/{process_id}", f"{OURS}/sockets/{process_id}")

    def hook_command(self, address: Address) -> tuple[str, ...]:
        return hook_command(PYTHON, RUNTIME, address)

    def bridge_command(self, address: Address) -> tuple[str, ...]:
        return bridge_command(PYTHON, RUNTIME, address)

    async def start(self, address: Address, spec: ProcessSpec) -> None:
        pod = self.tenancy
        argv = holder_command(PYTHON, RUNTIME, address, pod.ledger.library if pod.ledger else None)
        await errands.start_holder(pod.link, argv, spec, self._site.settings())

    async def dial(self, address: Address) -> Stream:
        try:
            return await self.tenancy.link.call("dial", address.record, address.socket)
        except Declined as declined:
            raise Unreachable(str(declined), hint="Try again.") from None

    async def connect(self, target: int | str) -> Stream:
        try:
            return await self.tenancy.link.call("connect", target)
        except Declined as declined:
            raise ConnectionRefusedError(str(declined)) from None
        except Unreachable as refusal:
            raise ConnectionError(refusal.message) from None

    async def lend(self, git_dir: str, commits: Sequence[str], key: str) -> str:
        async with self._lending:
            return await lending.lend(self.tenancy, git_dir, commits, key, self._site.settings())

    async def collect(self, checkout: str, commit: str, git_dir: str) -> None:
        bundles.require_commit_id(commit)
        if (last := self._received.pop(checkout, None)) != commit:
            bundle = await self.steward.export_bundle(checkout, commit, [last] if last else [])
            await asyncio.to_thread(bundles.fetch, git_dir, bundle)
        self._received[checkout] = commit

    async def demolish(self) -> None:
        with suppress(Refusal):  # a sweep deletes it later
            await self.tenancy.close()
