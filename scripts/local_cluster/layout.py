"""Where the cluster keeps things, and its addresses."""

import os
import sys
from pathlib import Path
from typing import NoReturn

CLONE = Path(__file__).resolve().parents[2]
SCRIPT = CLONE / "scripts" / "cluster"

# Programs and images, which outlast a cluster. Clones may share it, and then take turns.
CACHE = Path(os.environ.get("ROOST_CLUSTER_CACHE") or CLONE / ".tools" / "cluster").resolve()
KUBERNETES = CACHE / "kubernetes"
DEBIAN = CACHE / "debian"
LOGS = CACHE / "logs"
LOCK = CACHE / "lock"

# Made at `up`, and removed at `down`.
STATE = CACHE / "state"
KEEPER = STATE / "keeper.json"
READY = STATE / "ready.json"
KUBECONFIG = STATE / "super-admin.conf"

VERSION = "1.34.3"
NODE_NAME = "roost-node"
NODE_ADDRESS = "10.200.0.1"
POD_RANGE = "10.201.0.0/24"
SERVICE_RANGE = "10.96.0.0/12"
API_SERVICE_ADDRESS = "10.96.0.1"
CONTAINERD_SOCKET = "/run/containerd/containerd.sock"


def fail(cause: str, hint: str) -> NoReturn:
    sys.exit(f"error: {cause}\nhint: {hint}")
