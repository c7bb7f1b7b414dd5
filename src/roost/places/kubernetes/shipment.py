"""The server's own code, sent at the start of each connection to a pod.

Gateway and steward run from it, so they are always the server's version, however old the pod is. Holders
run from the init container's copy, which fits its emulator; their protocol has a version.
"""

import hashlib
import io
import math
import zipfile
from dataclasses import dataclass
from functools import cache

from roost.places.runtime import sources

# The alarm is for a connection that breaks before the code has arrived.
_UNPACK = """\
import io, os, signal, sys, tempfile, zipfile
folder, size, alarm, lock, patience = sys.argv[1:]
signal.alarm(int(alarm))
packed = b""
while len(packed) < int(size):
    packed += os.read(0, int(size) - len(packed)) or sys.exit("the code did not arrive")
signal.alarm(0)
if not os.path.isdir(folder):
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    zipfile.ZipFile(io.BytesIO(packed)).extractall(draft := tempfile.mkdtemp(dir=os.path.dirname(folder)))
    os.rename(draft, folder)
sys.path.insert(0, folder)
from roost.holder.gateway import main
main(lock, float(patience))
"""


@dataclass(frozen=True)
class Shipment:
    name: str
    packed: bytes

    def folder(self, within: str) -> str:
        return f"{within}/code/{self.name}"

    def gateway_command(self, python: str, within: str, patience: float) -> list[str]:
        """Its stdin starts with `packed`."""
        arguments = (self.folder(within), len(self.packed), math.ceil(patience), f"{within}/lock", patience)
        return [python, "-I", "-S", "-c", _UNPACK, *map(str, arguments)]


@cache
def shipment() -> Shipment:
    """Made once, so that an upgrade on disk changes nothing for the server that runs."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, source in sorted(sources().items()):
            archive.writestr(zipfile.ZipInfo(name), source.read_bytes(), zipfile.ZIP_DEFLATED)
    return Shipment(hashlib.sha256(packed.getvalue()).hexdigest()[:16], packed.getvalue())
