"""Prints the table of docs/performance.md, and exits 1 if a target is missed."""

import argparse
import os
import platform
import subprocess
import sys

from bench import busy, capacity, footprint, forecast, history, large_repository, review, terminal, web
from bench.figures import as_table
from bench.rig import installed, new_rig

CASES = {
    "terminal": terminal.measure,
    "footprint": footprint.measure,
    "repository": large_repository.measure,
    "history": history.measure,
    "busy": busy.measure,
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

figures = []
with installed() as venv:
    for case in chosen:
        with new_rig(venv) as rig:
            figures += CASES[case](rig)
tmux = subprocess.check_output(["tmux", "-V"], text=True).strip()
machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
print(f"{machine}, Python {platform.python_version()}, {tmux}\n")
print(as_table(figures))
sys.exit(not all(figure.is_met for figure in figures))
