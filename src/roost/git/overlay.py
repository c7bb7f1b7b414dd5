"""A throwaway repository that reads other repositories' objects, and nothing else of theirs.

It has none of their settings, or the user's, so a merge in it runs no driver or filter and fetches
nothing. What a merge writes stays in it, and commits from several clones can meet there.
"""

import os
from collections.abc import Sequence
from dataclasses import replace

from roost.git import folders
from roost.git.program import Git


def make_overlay(folder: str, git_dirs: Sequence[str], attributes: str) -> Git:
    """Whatever is at `folder` is replaced. `attributes` can choose git's own drivers, such as `union`."""
    folders.remove(folder)
    os.makedirs(folder)
    unconfigured = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    git = replace(Git.of(folder), environment={}).with_variables(**unconfigured)
    object_format = Git.of(git_dirs[0]).line("rev-parse", "--show-object-format")
    git.run("init", "--quiet", "--bare", "--template=", f"--object-format={object_format}")
    files = {
        "objects/info/alternates": [os.path.join(git_dir, "objects") for git_dir in git_dirs],
        "shallow": shallow_commits(git_dirs),
        "info/attributes": attributes.splitlines(),
    }
    for name, lines in files.items():
        if lines:
            folders.write_whole(os.path.join(folder, name), os.fsencode("\n".join([*lines, ""])))
    return git.with_settings({"core.fsync": "none"})


def shallow_commits(git_dirs: Sequence[str]) -> list[str]:
    return sorted(
        {c for git_dir in git_dirs for c in folders.read_text(os.path.join(git_dir, "shallow")).split()}
    )


def attributes_at(git_dir: str, commit: str) -> str:
    """Those at the top of `commit`, then the repository's own."""
    # A partial clone must not go to its remote for them.
    git = Git.of(git_dir).with_variables(GIT_ALLOW_PROTOCOL="")
    tracked = git.attempt("cat-file", "blob", f"{commit}:.gitattributes").line
    return f"{tracked}\n{folders.read_text(os.path.join(git_dir, 'info', 'attributes'))}".strip()
