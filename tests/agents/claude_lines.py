"""What Claude Code's protocol and its record have in common, with the fields that roost reads."""

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}}


def assistant(*blocks, **message):
    return {"type": "assistant", "message": {"id": "m", "model": "opus", "content": blocks, **message}}


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def text(words):
    return {"type": "text", "text": words}


def call(name, key="call", **given):
    return assistant({"type": "tool_use", "id": key, "name": name, "input": given})


def result(content="", key="call", *, is_error=False, **fields):
    block = {"type": "tool_result", "tool_use_id": key, "content": content, "is_error": is_error}
    return user([block], **fields)
