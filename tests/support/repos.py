"""Real git repositories for tests, made without reading the machine's git configuration."""

import os
import subprocess
from pathlib import Path

# For the code under test: no configuration, and so no identity either.
NO_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
IDENTITY = {
    "GIT_AUTHOR_NAME": "Ada",
    "GIT_AUTHOR_EMAIL": "ada@example.com",
    "GIT_COMMITTER_NAME": "Ada",
    "GIT_COMMITTER_EMAIL": "ada@example.com",
}


def git(folder, *arguments, check=True, stdin=None):
    """Run git as a user would, and return its output without the last newline."""
    done = subprocess.run(
        ["git", "-c", "init.defaultBranch=main", *map(str, arguments)],
        cwd=folder,
        env={"PATH": os.environ["PATH"], **NO_CONFIG, **IDENTITY},
        input=stdin or b"",
        capture_output=True,
    )
    assert done.returncode == 0 or not check, f"git {arguments} failed: {done.stderr!r}"
    return os.fsdecode(done.stdout).removesuffix("\n")


def write(folder, files):
    """Write `{path: text or bytes}` below `folder`. None deletes the file."""
    for name, content in files.items():
        path = Path(folder, name)
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def script(path, body):
    """Write an executable shell script."""
    write(path.parent, {path.name: f"#!/bin/sh\n{body}\n"})
    path.chmod(0o755)
    return path


def commit(folder, files=None, message="Change files"):
    """Write `files`, commit everything, and return the commit."""
    write(folder, files or {})
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(folder, "rev-parse", "HEAD")


def empty_repo(path):
    """A repository on `main` with no commit yet."""
    path.mkdir(parents=True, exist_ok=True)
    git(path, "init", "--quiet", "--template=")
    return path


def make_repo(path, files=None):
    """A repository on `main` with one commit."""
    commit(empty_repo(path), {"README.md": "hello\n"} if files is None else files, "Start")
    return path


def add_origin(repo, path):
    """Give `repo` a bare origin at `path`, with its branch pushed and tracked."""
    git(repo, "init", "--quiet", "--bare", "--template=", path)
    git(repo, "remote", "add", "origin", path)
    git(repo, "push", "--quiet", "--set-upstream", "origin", "HEAD")
    return path


def add_submodule(repo, source, path):
    """Commit the repository `source` as a submodule at `path`, with its own submodules checked out."""
    local = ("-c", "protocol.file.allow=always")
    git(repo, *local, "submodule", "add", "--quiet", source, path)
    git(repo, *local, "submodule", "update", "--quiet", "--init", "--recursive")
    return commit(repo, message=f"Add {path}")


def git_dir(repo):
    return str(Path(repo, ".git"))


def paths_in(repo, tree):
    return git(repo, "ls-tree", "-r", "-z", "--name-only", tree).split("\0")[:-1]


def files_in(repo, tree):
    """`{path: text}` of a commit or tree."""
    return {path: git(repo, "cat-file", "blob", f"{tree}:{path}") for path in paths_in(repo, tree)}


def files_on_disk(folder):
    """`{path: bytes}` of every file below `folder`, apart from git's own."""
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file() and ".git" not in path.relative_to(folder).parts
    }


def numbered(**edits):
    """Thirty lines, of which `l3="text"` replaces the third."""
    return "".join(f"{edits.get(f'l{number}', f'line {number}')}\n" for number in range(1, 31))
