"""Lending a repository to a sandbox: its objects to read, and a copy of its refs and harmless settings."""

import os
from collections.abc import Iterator

from roost.git import folders
from roost.git.program import Git
from roost.model.checkouts import Loan
from roost.model.remotes import without_credentials

# Those that decide what the files of a checkout look like, or where a submodule comes from.
_SETTINGS = (
    r"^(core\.(autocrlf|eol|filemode|ignorecase|precomposeunicode|symlinks|hookspath)"
    r"|filter\.lfs\..*|submodule\.(active|.*\.(url|active))|remote\.origin\.(url|fetch))$"
)
_DEEPEST = 6  # git follows alternates no further


def describe(git_dir: str) -> list[Loan]:
    """The repository, and then its submodules' at any depth."""
    return [_loan(git_dir, folder) for folder in ("", *submodule_repositories(git_dir))]


def folders_to_read(loan: Loan) -> list[str]:
    large_files = os.path.join(os.path.dirname(loan.objects), "lfs", "objects")
    return [*_with_alternates(loan.objects, _DEEPEST), *filter(os.path.isdir, [large_files])]


def _loan(top: str, folder: str) -> Loan:
    git_dir = os.path.join(top, folder)
    # A submodule's repository names its checkout, which may be gone.
    git = Git.of(git_dir).with_variables(GIT_WORK_TREE=git_dir)
    listed = git.lines(
        "for-each-ref",
        "--format=%(symref) %(objectname) %(refname)",
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    )
    entries = (git.ask("config", "-z", "--get-regexp", _SETTINGS) or "").split("\0")[:-1]
    settings = {key: value for key, _, value in (entry.partition("\n") for entry in entries)}
    if settings.get("core.hookspath", "").startswith(("/", "~")):
        del settings["core.hookspath"]
    return Loan(
        folder=folder,
        objects=os.path.realpath(os.path.join(git_dir, "objects")),
        object_format=git.line("rev-parse", "--show-object-format"),
        refs={ref: target for link, target, ref in (line.split(" ") for line in listed) if not link},
        settings={k: without_credentials(v) if k.endswith(".url") else v for k, v in settings.items()},
        shallow=tuple(folders.read_text(os.path.join(git_dir, "shallow")).split()),
        files={
            "info/attributes": folders.read_text(os.path.join(git_dir, "info", "attributes")),
            "info/exclude": _ignored_privately(git, git_dir),
        },
    )


def _ignored_privately(git: Git, git_dir: str) -> str:
    """Or a `.env` that only the user's own rules ignore would be part of the change."""
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    everywhere = git.ask("config", "--type=path", "--get", "core.excludesFile") or f"{settings}/git/ignore"
    return "\n".join(map(folders.read_text, (everywhere, os.path.join(git_dir, "info", "exclude")))).strip()


def submodule_repositories(top: str, folder: str = "modules") -> Iterator[str]:
    """Their folders in a git directory, at any depth."""
    path = os.path.join(top, folder)
    if os.path.isfile(f"{path}/HEAD") and os.path.isdir(f"{path}/objects"):
        yield folder
        yield from submodule_repositories(top, f"{folder}/modules")
    elif os.path.isdir(path) and not os.path.islink(path):  # a submodule's name may have slashes
        for name in sorted(os.listdir(path)):
            yield from submodule_repositories(top, f"{folder}/{name}")


def _with_alternates(objects: str, depth: int) -> Iterator[str]:
    yield objects
    for line in folders.read_text(f"{objects}/info/alternates").splitlines() if depth else ():
        if line and not line.startswith("#") and os.path.isdir(other := os.path.join(objects, line)):
            yield from _with_alternates(os.path.normpath(other), depth - 1)
