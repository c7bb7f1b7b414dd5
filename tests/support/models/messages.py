"""Anthropic's Messages API, as far as Claude Code needs it."""

import json
from uuid import uuid4

from tests.support.models.server import Request
from tests.support.models.steps import Ask, Call, Delegate, Fail, OverLimit, Overloaded, Run, Say, Write


class MessagesApi:
    path = "/v1/messages"

    def is_side_request(self, headers, body):
        """Titles and the like are asked for without tools."""
        return not body.get("tools")

    def request(self, body):
        contents = [message["content"] for message in body["messages"] if message["role"] == "user"]
        return Request(
            body=body,
            model=body["model"],
            effort=body.get("output_config", {}).get("effort"),
            tools=tuple(tool["name"] for tool in body["tools"]),
            user_texts=tuple(text for content in contents for text in _texts(content)),
        )

    def failure(self, step):
        """The HTTP error that the step is, if it is one."""
        match step:
            case OverLimit(resets_at):
                limit = {
                    "status": "rejected",
                    "reset": resets_at,
                    "representative-claim": "five_hour",
                    "5h-utilization": 1,
                    "5h-reset": resets_at,
                }
                headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
                return Fail(429, "Rate limited", "rate_limit_error", headers)
            case Overloaded():
                return Fail(529, "Overloaded", "overloaded_error")
        return step if isinstance(step, Fail) else None

    def error(self, failure):
        return {"type": "error", "error": {"type": failure.kind or "api_error", "message": failure.message}}

    def unstreamed(self, step, body):
        """Claude Code asks for this to see that a model exists."""
        return {
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [{"type": "text", "text": step.text}],
            "usage": {"input_tokens": 0, "output_tokens": 0},
        }

    def events(self, step, body, tokens):
        block, delta, stop_reason = _content(step)
        blocks = [*_thinking(step), (block, [delta])]
        message = {
            "id": f"msg_{uuid4().hex}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [],
            "usage": {
                "input_tokens": tokens.fresh,
                "cache_creation_input_tokens": tokens.cache_written,
                "cache_read_input_tokens": tokens.cached,
                "output_tokens": 0,
            },
        }
        return [
            {"type": "message_start", "message": message},
            *(event for index, streamed in enumerate(blocks) for event in _block_events(index, *streamed)),
            {
                "type": "message_delta",
                "delta": {"stop_reason": stop_reason},
                "usage": {"output_tokens": tokens.output},
            },
            {"type": "message_stop"},
        ]


def _block_events(index, block, deltas):
    yield {"type": "content_block_start", "index": index, "content_block": block}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def _thinking(step):
    if not (isinstance(step, Say) and step.thought):
        return []
    deltas = [
        {"type": "thinking_delta", "thinking": step.thought},
        {"type": "signature_delta", "signature": "scripted"},
    ]
    return [({"type": "thinking", "thinking": "", "signature": ""}, deltas)]


def _content(step):
    match step:
        case Say(text):
            return {"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn"
        case Write(path, text):
            return _content(Call("Write", {"file_path": path, "content": text}))
        case Run(command):
            return _content(Call("Bash", {"command": command}))
        case Ask(question, choices):
            options = [{"label": choice, "description": choice} for choice in choices]
            asked = {"question": question, "header": "Choice", "multiSelect": False, "options": options}
            return _content(Call("AskUserQuestion", {"questions": [asked]}))
        case Delegate(task):
            return _content(
                Call("Agent", {"description": task, "prompt": task, "subagent_type": "general-purpose"})
            )
        case Call(tool, arguments, server):
            name = f"mcp__{server}__{tool}" if server else tool
            block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": {}}
            return block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
    raise TypeError(f"Not a step: {step!r}")


def _texts(content):
    if isinstance(content, str):
        return [content]
    return [block["text"] for block in content if block["type"] == "text"]
