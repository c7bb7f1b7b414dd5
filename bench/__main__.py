"""Prints the table of docs/performance.md, and exits 1 if a target is missed."""

import argparse
import os
import platform
import sys

from bench import capacity, footprint, forecast, review, terminal, web
from bench.figures import as_table
from bench.rig import installed

CASES = {
    "terminal": terminal.measure,
    "footprint": footprint.measure,
    "review": review.measure,
    "forecast": forecast.measure,
    "web": web.measure,
    "capacity": capacity.measure,
}

parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)}; by default all")
chosen = parser.parse_args().cases or list(CASES)
if unknown := [case for case in chosen if case not in CASES]:
    parser.error(f"there is no case {unknown[0]}; choose from {', '.join(CASES)}")

with installed() as rig:
    figures = [figure for case in chosen for figure in CASES[case](rig)]
    tmux = rig.run("tmux", "-V").decode().strip()
machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
print(f"{machine}, Python {platform.python_version()}, {tmux}\n")
print(as_table(figures))
sys.exit(not all(figure.is_met for figure in figures))
