"""Tidying up, and folders that are gone."""

from tests.team.rules import MANAGE, OPERATE, STEER

RULES = {"tidy": OPERATE, "recover_worktree": STEER({}), "forget_project": MANAGE}
