"""Prints the table of docs/performance.md, and exits 1 if a target is missed."""

import os
import platform
import sys

from bench import footprint, forecast, terminal
from bench.figures import as_table
from bench.rig import installed

with installed() as rig:
    figures = [*terminal.measure(rig), *footprint.measure(rig), *forecast.measure(rig)]
    tmux = rig.run("tmux", "-V").decode().strip()
machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
print(f"{machine}, Python {platform.python_version()}, {tmux}\n")
print(as_table(figures))
sys.exit(not all(figure.is_met for figure in figures))
