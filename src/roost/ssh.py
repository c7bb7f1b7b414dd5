"""What the user's SSH configuration makes of a host's name."""

import subprocess
from collections.abc import Mapping


def settings_for(target: str, timeout: float, environment: Mapping[str, str] | None = None) -> dict[str, str]:
    """Such as `hostname`, `user` and `port`; none if ssh can't tell. The configuration can run commands."""
    try:
        said = subprocess.check_output(
            ["ssh", "-G", "--", target],
            env=environment,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            errors="replace",
            timeout=timeout,
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    return dict(line.partition(" ")[::2] for line in said.splitlines())
