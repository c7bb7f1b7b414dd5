"""What `roost init` makes of a project's files."""

import json

import pytest

from roost.model.drafting import draft_for
from roost.model.drafting.folder import Folder
from roost.model.drafting.writing import written
from roost.model.project_file import Check, ProjectFile, Setup, merged
from roost.model.project_text import declared_in

PYTEST = "[tool.pytest.ini_options]\n"


def drafted(files, to_copy=(), *, as_comments=False):
    draft = draft_for(Folder(frozenset(files), lambda path: files[path].encode()), to_copy)
    return merged(declared_in(written(draft, private=False, as_comments=as_comments), "roost.toml"))


def package(test="jest", **more):
    return json.dumps({"scripts": {"test": test}, **more})


@pytest.mark.parametrize(
    ("files", "setup", "commands"),
    [
        ({"README.md": ""}, None, []),
        (
            {"pyproject.toml": f"{PYTEST}[tool.ruff]", "uv.lock": ""},
            "uv sync",
            ["uv run pytest -q", "uv run ruff check"],
        ),
        (
            {"pyproject.toml": "[project.optional-dependencies]\ndev = ['pytest']", "uv.lock": ""},
            "uv sync --extra dev",
            ["uv run --extra dev pytest -q"],
        ),
        ({"pyproject.toml": f"{PYTEST}[tool.poetry]"}, "poetry install", ["poetry run pytest -q"]),
        ({"tox.ini": "[testenv]\ncommands = pytest"}, None, ["tox"]),
        ({"requirements.txt": "pytest"}, None, ["python3 -m pytest -q"]),
        ({"setup.py": "", "tests/test_a.py": ""}, None, ["python3 -m unittest discover -s tests"]),
        ({"package.json": package(), "package-lock.json": ""}, "npm ci", ["npm run test"]),
        (
            {"package.json": package("vitest"), "bun.lock": ""},
            "bun install --frozen-lockfile",
            ["CI=true bun run test"],
        ),
        (
            {"package.json": package(packageManager="yarn@4.1.0"), "yarn.lock": "", "package-lock.json": ""},
            "yarn install --immutable",
            ["yarn run test"],
        ),
        ({"package.json": package('echo "Error: no test specified"'), "package-lock.json": ""}, "npm ci", []),
        ({"package.json": "{broken", "package-lock.json": ""}, "npm ci", []),
        ({"Cargo.toml": "[workspace]", "crates/a/Cargo.toml": ""}, None, ["cargo test --workspace"]),
        ({"go.mod": "", "Makefile": "lint := x\ntest: build\n"}, None, ["make test", "go vet ./..."]),
        ({"settings.gradle": "", "gradlew": "", "app/build.gradle": ""}, None, ["./gradlew check"]),
        ({"pom.xml": ""}, None, ["mvn -B test"]),
        ({"Gemfile": "gem 'rspec'"}, "bundle install", ["bundle exec rspec"]),
    ],
)
def test_each_kind_of_project(files, setup, commands):
    file = drafted(files)
    assert (file.setup.run, [check.run for check in file.checks]) == (setup, commands)


def test_a_monorepo_gets_checks_for_each_part():
    files = {
        **dict.fromkeys(("pnpm-workspace.yaml", "pnpm-lock.yaml", "my api/uv.lock", "examples/a/go.mod"), ""),
        **dict.fromkeys(("apps/café/package.json", "libs/café/package.json"), package()),
        "package.json": "{}",
        "my api/pyproject.toml": PYTEST,
    }
    assert drafted(files, [".env"]) == ProjectFile(
        Setup((".env",), "pnpm install --frozen-lockfile && (cd 'my api' && uv sync)"),
        (
            Check("café-tests", "pnpm run test", 600, "apps/café", ("apps/café/**", "pnpm-lock.yaml")),
            Check("libs-café-tests", "pnpm run test", 600, "libs/café", ("libs/café/**", "pnpm-lock.yaml")),
            Check("my-api-tests", "uv run pytest -q", 600, "my api", ("my api/**",)),
        ),
    )
    assert drafted(files, [".env"], as_comments=True) == ProjectFile()
