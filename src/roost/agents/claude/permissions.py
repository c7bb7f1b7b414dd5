"""Claude Code's requests for permission, and the replies of a chat or of the hook beside each dialog."""

import json

from roost.agents.claude.tools import subject_of
from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.requests import answers_to, asking, decision_in, no_always, permission_for, questions_in
from roost.model.activity import Blocked
from roost.model.intents import Answer


def as_hook_payload(request: Document) -> Document:
    """A chat's `can_use_tool` says the same, and takes the same decisions."""
    return request | {"tool_input": request.get("input")}


def request_in(payload: Document) -> Blocked:
    tool = text_at(payload, "tool_name")
    if tool == "AskUserQuestion":
        return asking(questions_in(payload))
    return permission_for(tool, subject_of(table_at(payload, "tool_input")))


def reply_to(payload: Document, answer: Answer) -> str:
    output = {"hookEventName": "PermissionRequest", "decision": decision_on(payload, answer)}
    return json.dumps({"hookSpecificOutput": output})


def decision_on(payload: Document, answer: Answer) -> Document:
    tool, given = text_at(payload, "tool_name"), table_at(payload, "tool_input")
    if answer.decision == "deny":
        reason = f" They said: {answer.text}" if answer.text else ""
        return {"behavior": "deny", "message": f"The user denied this.{reason}"}
    if tool == "AskUserQuestion":
        questions = questions_in(payload)
        answers = dict(zip((asked.text for asked in questions), answers_to(questions, answer), strict=True))
        return {"behavior": "allow", "updatedInput": given | {"answers": answers}}
    # A plan's dialog stays open unless the reply has an input, and older versions want one in any chat.
    repeats = tool == "ExitPlanMode" or payload.get("subtype") == "can_use_tool"
    decision: Document = {"behavior": "allow"} | ({"updatedInput": given} if repeats else {})
    if decision_in(answer) == "always":
        if not (suggestions := list_at(payload, "permission_suggestions")):
            raise no_always()
        decision["updatedPermissions"] = suggestions
    return decision
