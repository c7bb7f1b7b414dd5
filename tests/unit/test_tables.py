"""How a table's last column is made to suit a terminal."""

import os
import sys

import pytest

from roost.cli.tables import cut_end, cut_start, print_table, wrapped

ADVICE = "It is missing. Run `npm install --global it`, and then try again."


@pytest.fixture
def printed(capsys, monkeypatch):
    def table(last, fit, *, is_terminal=True):
        monkeypatch.setenv("NO_COLOR", "1")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
        monkeypatch.setattr(os, "get_terminal_size", lambda: os.terminal_size((36, 24)))
        print_table(None, [["name", last]], fit=fit)
        return capsys.readouterr().out.splitlines()

    return table


def test_advice_is_wrapped_in_its_column_and_its_command_stays_whole(printed):
    assert printed(ADVICE, wrapped) == [
        "name  It is missing. Run",
        "      `npm install --global it`, and",
        "      then try again.",
    ]


def test_a_path_keeps_its_end_and_other_text_its_start(printed):
    path = "/home/ada/.local/share/roost/worktrees/app/登录"
    assert printed(path, cut_start) == ["name  …hare/roost/worktrees/app/登录"]
    assert printed(ADVICE, cut_end) == ["name  It is missing. Run `npm insta…"]


@pytest.mark.parametrize("fit", [cut_end, cut_start, wrapped])
def test_a_pipe_gets_each_row_whole(printed, fit):
    assert printed(ADVICE, fit, is_terminal=False) == [f"name  {ADVICE}"]
