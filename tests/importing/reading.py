from dataclasses import replace
from pathlib import Path

import pytest

from roost.model.errors import Invalid
from roost.workbench.tasks.importing import read_tasks

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def read(content, name, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_tasks(content, name, assignees=("claude", "codex", "me"), **options)


def tasks(content, name):
    """Without their places in the file, which differ between its variants."""
    return [replace(draft, where="") for draft in read(content, name).drafts]


def titles(content, name):
    return [draft.details.title for draft in read(content, name).drafts]


def refusal(content, name, **options):
    with pytest.raises(Invalid) as raised:
        read(content, name, **options)
    return str(raised.value)
