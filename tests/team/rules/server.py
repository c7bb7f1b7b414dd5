"""The server, its machine, and the programs that it trusts."""

from tests.team.rules import MACHINE, OPERATE, OWN, TOKEN_DOOR

RULES = {
    "get_server": OWN,
    "openapi": OWN,
    "get_catalogue": OWN,
    "list_harnesses": OWN,
    "look_at_harnesses": OWN,
    "list_models": OWN({}),
    "call_tool": OWN({"id": "1", "name": "list_tasks", "arguments": {}}),
    "serve_mcp": TOKEN_DOOR({}),
    "take_telemetry": TOKEN_DOOR({}),
    "list_findings": OPERATE,
    "stop_server": OPERATE,
    "list_connections": MACHINE,
    "connect_harness": MACHINE({}, at={"harness": "claude"}),
    "add_skill": MACHINE({"path": "{folder}"}),
    "remove_skill": MACHINE(at={"name": "any"}),
    "make_preset": OPERATE({"name": "mine"}),
    "remove_preset": OPERATE(at={"name": "{preset}"}),
    "restore_preset": OPERATE(at={"name": "{preset}"}),
    "invite_slack_member": OPERATE({"team": "T1", "user": "U1", "name": "A", "team_name": "B"}),
    "hear_slack_mention": OPERATE(
        {"team": "T1", "channel": "C1", "user": "U1", "thread_ts": "1.0", "ts": "1.0", "text": "Hi"}
    ),
    "list_slack_channels": OPERATE(team="T1"),
    "list_slack_threads": OPERATE(team="T1"),
    "follow_slack_threads": OPERATE(team="T1"),
    "get_slack_thread": OPERATE(at={"thread_id": "any"}),
    "act_in_slack_thread": OPERATE({"ts": "1.0", "asides": None}, at={"thread_id": "any"}),
    "note_slack_post": OPERATE({"key": "a", "ts": "1.0", "digest": "a"}, at={"thread_id": "any"}),
}
