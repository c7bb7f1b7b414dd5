"""What a fuzzer may ask of a scratch server: nothing that runs a command, dials out, or leaves its folder."""

import copy

from tests.fuzz.mutations import slots_in

_LEFT_OUT_BECAUSE = {
    "starts an agent, or runs a command that a request gives": """
        launch_session resume_session start_session_now reopen_session start_task start_comparison
        start_proposal revise_proposal generate_plan execute_proposal retry_proposal start_preset start_review
        send_comments send_back send_session_back switch_autopilot open_shell add_service start_services
        run_checks land retry_setup open_editor hear_slack_mention
    """,
    "runs the machine's own programs": """
        list_harnesses list_models look_at_harnesses list_findings connect_harness connect_provider
    """,
    "takes any path or URL, and reads, clones or calls it": """
        adopt_project add_repo add_vault add_skill add_preset_source subscribe_to_push send_test_push
    """,
    "answers only when something happens": """
        follow_events follow_transcript stream_screen follow_steps follow_slack_threads
        await_pairing await_login
    """,
    "would shut the fuzzer out": "stop_server revoke_device set_role remove_person",
}
LEFT_OUT = {name: why for why, names in _LEFT_OUT_BECAUSE.items() for name in names.split()}
# They take away what the others work on.
LAST = (
    "stop_session",
    "close_session",
    "archive_session",
    "delete_session",
    "remove_worktree",
    "undo_operation",
    "forget_project",
)

# Without the second, the scripted agent would run what a line of a message tells it to.
_REPLIES = "when ^Begin$\nwrite notes.txt one\n---\nwhen .*\nsay Noted."
_HARMLESS_TOOLS = ("get_task", "list_tasks", "create_task", "update_task", "report_progress", "no_such_tool")
_HARMLESS_SETTINGS = ("undo.days", "outside.most", "no.such.setting")
_FOLDERS = ("folder", "from_folder")
_MAY_BE_PATHS = ("project", "projects", "repos", "reference", "origin")
_ODD_TEXTS = ("half \ud83d", "\udcff", "a\0b", "x" * 9000, "-x", "%", "'\"\\", "\n", "\u0130\u00b2", "9" * 30)
_ODD_NUMBERS = (-1, 0, 2**31, 2**53, 2**63, "9" * 30, "NaN")


class Board:
    """Things for requests to name. With random names alone, nearly every answer would be a 404."""

    def __init__(self, roost, chance):
        self._chance = chance
        self._folder = str(roost.repo)
        task = roost.task("Fix it", "--done-when", "It works")
        (replies := roost.scratch / "replies").write_text(_REPLIES)
        session = roost.agent("Begin", "--name", "fix", "--", "--replies", replies)
        detail, worktree = roost.client.session(session["id"]), roost.client.worktree("fix")["id"]
        roost.ok("comment", "fix", "Why?", "--hold")
        self._real = {
            **dict.fromkeys(("session_id", "session", "reference"), session["id"]),
            **dict.fromkeys(("worktree_id", "worktree"), worktree),
            **dict.fromkeys(("key", "task"), task),
            "project": "app",
            "process_id": detail["processes"][-1]["id"],
            "harness": "scripted",
            "path": "notes.txt",
            "number": 1,
        }

    def requests_like(self, operation, case):
        """The generated one with real names, and that with a value that Schemathesis doesn't make."""
        parts = {"path_parameters": dict(case.path_parameters), "query": dict(case.query)}
        if case.media_type and isinstance(case.body, dict | list | str | int | float | None):
            parts |= {"body": copy.deepcopy(case.body), "media_type": case.media_type}
        for holder, key in list(slots_in(parts)):
            if key in self._real and self._chance.random() < 0.9:
                holder[key] = self._real[key]
        odd = copy.deepcopy(parts)
        yield self._confined(operation, parts)
        if leaves := [
            slot for slot in slots_in(odd.get("body")) if type(slot[0][slot[1]]) in (str, int, float)
        ]:
            holder, key = self._chance.choice(leaves)
            holder[key] = self._chance.choice(_ODD_TEXTS if isinstance(holder[key], str) else _ODD_NUMBERS)
            yield self._confined(operation, odd)

    def _confined(self, operation, parts):
        """Last of all, so that nothing gets around it."""
        parts["query"].pop("follow", None)
        if operation.endswith("_setting"):  # others hold commands and addresses
            parts["path_parameters"]["key"] = self._chance.choice(_HARMLESS_SETTINGS)
        for holder, key in list(slots_in(parts)):
            value = holder[key]
            if key in _FOLDERS and value is not None:
                holder[key] = self._folder
            elif key in _MAY_BE_PATHS and any(sign in str(value) for sign in "/.~%"):
                holder[key] = "nothing"
            elif key == "done_when_checks":  # commands, which a hand-back would run
                holder[key] = []
            elif key == "name" and operation == "call_tool":  # others start things, wait, or read a path
                holder[key] = self._chance.choice(_HARMLESS_TOOLS)
        return parts
