"""An agent built on the protocol's official package, which checks every message of its client.

A prompt's last line says what to do. Each line that it gets is added to the file named by its first
argument. Further arguments take abilities away, or sign it out.
"""

import asyncio
import json
import sys
import uuid
from pathlib import Path

import acp
from acp import schema
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

LOG, TRAITS = Path(sys.argv[1]), sys.argv[2:]
OFFERED = {"mode": ["auto", "default", "plan"], "model": ["small", "large"], "thought_level": ["low", "high"]}
OPTIONS = [
    schema.PermissionOption(option_id=f"#{kind}", name=kind, kind=kind)
    for kind in ("allow_always", "allow_once", "reject_once")
]
# The package forgives a malformed optional field by dropping it, so a message must also come back whole.
SHAPES = {
    "initialize": schema.InitializeRequest,
    "session/new": schema.NewSessionRequest,
    "session/load": schema.LoadSessionRequest,
    "session/set_config_option": schema.SetSessionConfigOptionSelectRequest,
    "session/prompt": schema.PromptRequest,
    "session/cancel": schema.CancelNotification,
}


def log(event):
    if event.direction != "incoming":
        return
    entry = dict(event.message)
    if method := entry.get("method"):
        understood = SHAPES[method].model_validate(entry["params"])
        entry["understood"] = understood.model_dump(mode="json", by_alias=True, exclude_unset=True)
    with LOG.open("a") as file:
        print(json.dumps(entry), file=file)


def words(text):
    return schema.AgentMessageChunk(content=schema.TextContentBlock(text=text))


class StandIn:
    def __init__(self):
        self.chosen = {category: values[0] for category, values in OFFERED.items()}
        self.cancelled = asyncio.Event()

    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, **_):
        return schema.InitializeResponse(
            protocol_version=protocol_version,
            agent_info=schema.Implementation(name="stand-in", version="3.1.4"),
            agent_capabilities=schema.AgentCapabilities(
                load_session="forgetful" not in TRAITS,
                prompt_capabilities=schema.PromptCapabilities(image=True),
            ),
            auth_methods=[schema.AuthMethodAgent(id="login", name="Run `stand-in login`")],
        )

    async def new_session(self, cwd, mcp_servers, **_):
        if "signed-out" in TRAITS:
            raise acp.RequestError.auth_required()
        self.session, self.folder, self.servers = uuid.uuid4().hex, Path(cwd), mcp_servers
        return schema.NewSessionResponse(session_id=self.session, config_options=self.options())

    async def load_session(self, cwd, session_id, mcp_servers, **_):
        self.session, self.folder, self.servers = session_id, Path(cwd), mcp_servers
        await self.tell(words("From the history."))
        return schema.LoadSessionResponse(config_options=self.options())

    async def set_config_option(self, config_id, value, **_):
        self.chosen[config_id.removeprefix("#")] = value
        return schema.SetSessionConfigOptionResponse(config_options=self.options())

    async def cancel(self, **_):
        self.cancelled.set()

    async def prompt(self, prompt, **_):
        self.cancelled.clear()
        text = "".join(block.text for block in prompt if block.type == "text")
        verb, _, rest = text.splitlines()[-1].partition(" ")
        await self.tell(schema.AgentThoughtChunk(content=schema.TextContentBlock(text="Let me see.")))
        deed = {"write": self.write, "ask": self.ask, "tools": self.tools, "hang": self.hang}.get(verb)
        answer = await deed(rest) if deed else " ".join(self.chosen.values())
        if self.cancelled.is_set():
            return schema.PromptResponse(stop_reason="cancelled")
        for chunk in answer.partition(" "):
            await self.tell(words(chunk))
        usage = schema.Usage(total_tokens=15, input_tokens=10, output_tokens=5)
        return schema.PromptResponse(stop_reason="end_turn", usage=usage)

    async def write(self, name):
        path = self.folder / name
        diff = schema.FileEditToolCallContent(path=str(path), new_text="hello\n")
        await self.tell(schema.ToolCallStart(tool_call_id="call", title="Write", kind="edit", content=[diff]))
        call = schema.ToolCallUpdate(tool_call_id="call")
        asked = await self.client.request_permission(session_id=self.session, tool_call=call, options=OPTIONS)
        is_allowed = getattr(asked.outcome, "option_id", "").startswith("#allow")
        if is_allowed:
            path.write_text("hello\n")
        await self.tell(
            schema.ToolCallProgress(tool_call_id="call", status="completed" if is_allowed else "failed")
        )
        return "I wrote it." if is_allowed else "I may not."

    async def ask(self, question):
        colour = schema.ElicitationStringPropertySchema(type="string", enum=["Red", "Blue"])
        form = schema.ElicitationSchema(properties={"colour": colour})
        mode = schema.ElicitationFormSessionMode(session_id=self.session, requested_schema=form)
        return (
            f"{(await self.client.create_elicitation(message=question, mode=mode)).content['colour']} then."
        )

    async def tools(self, wanted):
        [server] = self.servers
        command = StdioServerParameters(command=server.command, args=server.args)
        async with stdio_client(command) as pipes, ClientSession(*pipes) as session:
            await session.initialize()
            names = [tool.name for tool in (await session.list_tools()).tools]
        return f"{server.name} has {wanted}." if wanted in names else f"There is only {names}."

    async def hang(self, _):
        await self.tell(
            schema.ToolCallStart(tool_call_id="call", title="Wait", kind="execute", status="in_progress")
        )
        await self.cancelled.wait()

    async def tell(self, update):
        await self.client.session_update(session_id=self.session, update=update)

    def options(self):
        return [
            schema.SessionConfigOptionSelect(
                type="select",
                id=f"#{category}",
                name=category,
                category=category,
                current_value=self.chosen[category],
                options=[schema.SessionConfigSelectOption(value=each, name=each.title()) for each in values],
            )
            for category, values in OFFERED.items()
        ]


if __name__ == "__main__":
    asyncio.run(acp.run_agent(StandIn(), use_unstable_protocol=True, observers=[log]))
