"""Where things are in every pod. Running pods have these paths, so they can't change."""

# Filled by the init container, and read-only after that.
TOOLS = "/roost"
PYTHON = f"{TOOLS}/python/bin/python3"
RUNTIME = f"{TOOLS}/runtime"

HOME = "/home/agent"
WORKSPACE = "/workspace"
OURS = f"{WORKSPACE}/.roost"

CONTAINER = "workspace"
