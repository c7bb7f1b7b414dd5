"""OpenAI's Responses API, as far as Codex needs it."""

import json
from uuid import uuid4

from tests.support.models.server import Request
from tests.support.models.steps import Ask, Call, Delegate, Fail, OverLimit, Overloaded, Run, Say, Write


class ResponsesApi:
    path = "/v1/responses"

    def is_side_request(self, headers, body):
        return "thread_title" in headers.get("x-codex-turn-metadata", "")

    def request(self, body):
        messages = [item for item in body["input"] if item.get("role") == "user"]
        # Models in code mode get their tools as an input item.
        tools = [tool for holder in (body, *body["input"]) for tool in holder.get("tools", ())]
        return Request(
            body=body,
            model=body["model"],
            effort=(body.get("reasoning") or {}).get("effort"),
            tools=tuple(tool.get("name", tool["type"]) for tool in tools),
            user_texts=tuple(part["text"] for item in messages for part in item["content"] if "text" in part),
        )

    def failure(self, step):
        """The HTTP error that the step is, if it is one."""
        match step:
            case OverLimit(resets_at):
                limit = {"used-percent": 100, "window-minutes": 300, "reset-at": resets_at}
                headers = {f"x-codex-primary-{name}": value for name, value in limit.items()}
                return Fail(429, "The usage limit has been reached", "usage_limit_reached", headers)
            case Overloaded():
                return Fail(503, "Overloaded", "server_is_overloaded")
        return step if isinstance(step, Fail) else None

    def error(self, failure):
        kind = failure.kind or "invalid_request_error"
        return {"error": {"type": kind, "code": kind, "message": failure.message}}

    def events(self, step, body, tokens):
        response = {"id": f"resp_{uuid4().hex}"}
        given = tokens.fresh + tokens.cache_written + tokens.cached
        usage = {
            "input_tokens": given,
            "input_tokens_details": {"cached_tokens": tokens.cached},
            "output_tokens": tokens.output,
            "output_tokens_details": {"reasoning_tokens": tokens.output // 2},
            "total_tokens": given + tokens.output,
        }
        return [
            {"type": "response.created", "response": response},
            *(_reasoning(step.thought) if isinstance(step, Say) and step.thought else ()),
            *_streamed(_item(step)),
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]


def _reasoning(thought):
    item = {"type": "reasoning", "id": f"rs_{uuid4().hex}", "summary": []}
    return [
        {"type": "response.output_item.added", "item": item},
        {"type": "response.reasoning_summary_part.added", "summary_index": 0},
        {"type": "response.reasoning_summary_text.delta", "summary_index": 0, "delta": thought},
        {
            "type": "response.output_item.done",
            "item": item | {"summary": [{"type": "summary_text", "text": thought}]},
        },
    ]


def _streamed(item):
    done = {"type": "response.output_item.done", "item": item}
    if item["type"] != "message":
        return [done]
    text = item["content"][0]["text"]
    halves = text[: len(text) // 2], text[len(text) // 2 :]
    return [
        {"type": "response.output_item.added", "item": item | {"content": []}},
        *({"type": "response.output_text.delta", "delta": half} for half in halves),
        done,
    ]


def _item(step):
    call_id = f"call_{uuid4().hex}"
    match step:
        case Say(text):
            content = [{"type": "output_text", "text": text}]
            return {"type": "message", "id": f"msg_{uuid4().hex}", "role": "assistant", "content": content}
        case Write(path, text):
            lines = "".join(f"+{line}\n" for line in text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
            return {"type": "custom_tool_call", "call_id": call_id, "name": "apply_patch", "input": patch}
        case Run(command, escalate):
            request = {"sandbox_permissions": "require_escalated", "justification": "The script says so."}
            return _item(Call("exec_command", {"cmd": command, **(request if escalate else {})}))
        case Ask(question, choices):
            options = [{"label": choice, "description": choice} for choice in choices]
            asked = {"id": "choice", "question": question, "header": "Choice", "options": options}
            return _item(Call("request_user_input", {"questions": [asked]}))
        case Delegate(task):
            return _item(Call("spawn_agent", {"message": task, "task_name": "part"})) | {
                "namespace": "collaboration"
            }
        case Call(tool, arguments, server):
            call = {"type": "function_call", "call_id": call_id, "name": tool}
            namespace = {"namespace": f"mcp__{server}"} if server else {}
            return call | namespace | {"arguments": json.dumps(arguments)}
    raise TypeError(f"Not a step: {step!r}")
