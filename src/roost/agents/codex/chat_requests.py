"""What the app-server asks of the user, and the results that answer it."""

from collections.abc import Sequence

from roost.agents.codex import calls
from roost.agents.documents import Document, list_at, table_at, text_at, value_at
from roost.agents.requests import (
    Question,
    answers_to,
    asking,
    decision_in,
    headline,
    no_always,
    permission_for,
    questions_in,
)
from roost.model.activity import Blocked
from roost.model.errors import Invalid
from roost.model.intents import Answer, Decision

_COMMAND = "item/commandExecution/requestApproval"
_EDIT = "item/fileChange/requestApproval"
_PERMISSIONS = "item/permissions/requestApproval"
_QUESTIONS = "item/tool/requestUserInput"
_ELICITATION = "mcpServer/elicitation/request"
_YES_OR_NO = {"yes": True, "no": False}


def waiting_for(request: Document, edited: str) -> Blocked | None:
    """None if it is of an unknown kind. `edited` names the files of the edit that it may be about."""
    method, asked = text_at(request, "method"), table_at(request, "params")
    if method == _COMMAND:
        if host := text_at(asked, "networkApprovalContext", "host"):
            return permission_for("Network access", host)
        command = calls.without_its_shell(text_at(asked, "command"))
        return permission_for(calls.SHELL, command or text_at(asked, "reason"))
    if method == _EDIT:
        return permission_for(calls.PATCH, edited)
    if method == _PERMISSIONS:
        return permission_for("request_permissions", _grant(asked))
    if method == _QUESTIONS:
        return asking(questions_of(asked))
    if method != _ELICITATION:
        return None
    if tool := text_at(asked, "_meta", "tool_name"):
        return permission_for(f"mcp__{text_at(asked, 'serverName')}__{tool}", "")
    if fields := _fields(asked):
        return asking(_form(asked, fields))
    return Blocked("permission", headline(f"{text_at(asked, 'message')} {text_at(asked, 'url')}"))


def result_for(request: Document, answer: Answer) -> Document:
    method, asked = text_at(request, "method"), table_at(request, "params")
    if method == _QUESTIONS:
        given = zip(list_at(asked, "questions"), answers_to(questions_of(asked), answer), strict=True)
        return {"answers": {text_at(question, "id"): {"answers": [text]} for question, text in given}}
    if method == _ELICITATION:
        return _elicited(asked, answer)
    decision = decision_in(answer)
    if method == _PERMISSIONS:
        granted = {} if decision == "deny" else table_at(asked, "permissions")
        return {"permissions": granted, "scope": "session" if decision == "always" else "turn"}
    return {"decision": _approval(asked, decision)}


def questions_of(holder: Document) -> list[Question]:
    return questions_in({"tool_input": holder})


def _grant(asked: Document) -> str:
    """What would be granted comes first, since the reason is only the model's word."""
    files = table_at(asked, "permissions", "fileSystem")
    wanted = [f"{how} {text_at(path)}" for how in ("write", "read") for path in list_at(files, how)]
    wanted += ["the network"] if value_at(asked, "permissions", "network", "enabled") else []
    return ", ".join(wanted) or text_at(asked, "reason")


def _approval(asked: Document, decision: Decision) -> object:
    if decision != "always":
        return "accept" if decision == "allow" else "decline"
    for offered in list_at(asked, "availableDecisions") or ["acceptForSession"]:
        if offered == "acceptForSession" or table_at(offered, "acceptWithExecpolicyAmendment"):
            return offered
    raise no_always()


def _elicited(asked: Document, answer: Answer) -> Document:
    if answer.decision == "deny":
        return {"action": "decline"}
    if fields := _fields(asked):
        given = zip(fields.items(), answers_to(_form(asked, fields), answer), strict=True)
        return {"action": "accept", "content": {name: _typed(field, text) for (name, field), text in given}}
    if decision_in(answer) == "allow":
        return {"action": "accept", "content": {}}
    offered = list_at(asked, "_meta", "persist") or [text_at(asked, "_meta", "persist")]
    for span in ("always", "session"):
        if span in offered:
            return {"action": "accept", "content": {}, "_meta": {"persist": span}}
    raise no_always()


def _fields(asked: Document) -> Document:
    return table_at(asked, "requestedSchema", "properties")


def _form(asked: Document, fields: Document) -> Sequence[Question]:
    return [
        Question(
            f"{text_at(asked, 'message')} ({text_at(field, 'title') or name})",
            tuple(
                _YES_OR_NO if text_at(field, "type") == "boolean" else map(text_at, list_at(field, "enum"))
            ),
        )
        for name, field in fields.items()
    ]


def _typed(field: object, text: str) -> object:
    try:
        match text_at(field, "type"):
            case "boolean":
                return _YES_OR_NO[text]
            case "integer":
                return int(text)
            case "number":
                return float(text)
            case "array":
                return [choice.strip() for choice in text.split(",")]
    except (KeyError, ValueError):
        wanted = "yes or no" if text_at(field, "type") == "boolean" else "a number"
        raise Invalid(f"The form can't take {headline(text)!r}.", hint=f"Answer with {wanted}.") from None
    return text
