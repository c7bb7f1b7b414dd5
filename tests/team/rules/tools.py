"""The MCP tools, called by an agent that roost didn't launch, about somebody else's session and task."""

from tests.team.rules import ADD, HIDDEN, READ, STEER

_SPEAKING_FOR = {"session": "{session}"}
_TASK = {"task": "{task}"}

TOOLS = {
    "start_task": STEER(_SPEAKING_FOR),
    "report_progress": STEER(_SPEAKING_FOR | {"message": "Hello"}),
    "ask_user": STEER(_SPEAKING_FOR | {"question": "Why?"}),
    "attach_image": STEER(_SPEAKING_FOR | {"path": "shot.png"}),
    "finish_task": STEER(_SPEAKING_FOR | {"summary": "Done."}),
    "get_task": READ(_TASK),
    "list_tasks": READ({}),
    "get_next_task": READ({}),
    "list_sessions": READ({}),
    "create_task": ADD({"title": "Another"}),
    "update_task": STEER(_TASK | {"add_subtasks": ["More"]}),
    "connect_tasks": STEER(_TASK | {"after": "{task}"}),
    "disconnect_tasks": STEER(_TASK | {"after": "{task}"}),
    "start_session": ADD({"task": "{free_task}", "harness": "scripted"}),
    "request_changes": STEER(_TASK | {"message": "Again"}),
    "list_services": HIDDEN({}),
    "start_service": HIDDEN({"name": "{service}"}),
    "read_service_logs": HIDDEN({"name": "{service}"}),
    "read_change": HIDDEN({}),
    "draft_comment": HIDDEN({"text": "Why?"}),
}
RULES = {}
