"""What is where in a backup, which is a gzipped tar file."""

from dataclasses import dataclass

FORMAT = 1

MANIFEST = "manifest.json"  # the first member
HOME = "home"
CONFIG = "config"  # the settings and the private files, which may be outside the home
REPOSITORIES = "repositories"  # the git directories outside the home
DATABASE = "roost.db"  # the last member, so a backup that has it is whole


@dataclass(frozen=True)
class Manifest:
    format: int
    version: str
    home: str
    repositories: dict[str, str]  # by their folders' names in the backup, where they were
