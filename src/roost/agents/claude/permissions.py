"""Claude Code's requests for permission, and the replies of the hook that waits beside each dialog."""

import json

from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.requests import answers_to, asking, decision_in, no_always, permission_for, questions_in
from roost.model.activity import Blocked
from roost.model.intents import Answer

_SUBJECTS = ("command", "file_path", "notebook_path", "url", "query", "pattern")


def request_in(payload: Document) -> Blocked:
    tool = text_at(payload, "tool_name")
    if tool == "AskUserQuestion":
        return asking(questions_in(payload))
    subjects = (text_at(payload, "tool_input", key) for key in _SUBJECTS)
    return permission_for(tool, next(filter(None, subjects), ""))


def reply_to(payload: Document, answer: Answer) -> str:
    output = {"hookEventName": "PermissionRequest", "decision": _decision(payload, answer)}
    return json.dumps({"hookSpecificOutput": output})


def _decision(payload: Document, answer: Answer) -> Document:
    tool, given = text_at(payload, "tool_name"), table_at(payload, "tool_input")
    if answer.decision == "deny":
        reason = f" They said: {answer.text}" if answer.text else ""
        return {"behavior": "deny", "message": f"The user denied this.{reason}"}
    if tool == "AskUserQuestion":
        questions = questions_in(payload)
        answers = dict(zip((asked.text for asked in questions), answers_to(questions, answer), strict=True))
        return {"behavior": "allow", "updatedInput": given | {"answers": answers}}
    # A plan's dialog stays open unless the reply has an input.
    decision: Document = {"behavior": "allow"} | ({"updatedInput": given} if tool == "ExitPlanMode" else {})
    if decision_in(answer) == "always":
        if not (suggestions := list_at(payload, "permission_suggestions")):
            raise no_always()
        decision["updatedPermissions"] = suggestions
    return decision
