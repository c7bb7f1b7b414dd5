"""Doors for agents: MCP for those that roost didn't launch, and telemetry for those that it did."""

import asyncio
import json
from dataclasses import asdict
from typing import Any, cast

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from roost.agents.registry import adapter_of
from roost.model import mcp
from roost.model.errors import Invalid, Refusal
from roost.model.exchanges import Token
from roost.model.records import new_id
from roost.server.context import Actor, Bench, ThisServer
from roost.server.gate import MCP_PATH
from roost.server.routing import api_router
from roost.wire import inbox as wire
from roost.workbench import tokens
from roost.workbench.harnesses import connect
from roost.workbench.opening.apps import connect_app, find_app
from roost.workbench.opening.asker import desk_of
from roost.workbench.projects.around import project_meant
from roost.workbench.tools.call import Call, Caller
from roost.workbench.tools.catalogue import catalogue
from roost.workbench.tools.dispatch import Made, make
from roost.workbench.tools.outside import outside_caller
from roost.workbench.usage.telemetry import METRICS_PATH, take_metrics

router = api_router("agents")
token_doors = APIRouter(include_in_schema=False)

_LARGEST_BODY = 16 * 2**20


@router.get("/mcp/catalogue")
async def get_catalogue() -> dict[str, Any]:
    return catalogue()


@router.post("/mcp/calls")
async def call_tool(bench: Bench, actor: Actor, body: wire.ToolRequest) -> dict[str, Any]:
    """What `roost mcp` does with a call. The response is MCP's result."""
    try:
        where = body.get("project"), body.get("folder"), body.get("within")
        who = body.get("client", ""), body["arguments"].get("session")
        caller = await outside_caller(bench, actor, *where, *who)
        made = await make(Call(bench, caller, f"{actor.id}/{body['id']}"), body["name"], body["arguments"])
    except Refusal as refusal:
        made = Made(refusal)
    return await made.reply()


@router.post("/mcp/tokens", status_code=201)
async def issue_token(serving: ThisServer, actor: Actor, body: wire.TokenRequest) -> wire.IssuedToken:
    project = await project_meant(serving.bench, actor, body.get("project"), body.get("from_folder"))
    token = await tokens.issue_mcp_token(serving.bench, actor, project)
    return {"project": project.name, "url": serving.url + MCP_PATH, "token": token}


@router.post("/mcp/tokens/revoke")
async def revoke_tokens(bench: Bench, actor: Actor, body: wire.TokenRequest) -> wire.Revoked:
    project = await project_meant(bench, actor, body.get("project"), body.get("from_folder"))
    return {"project": project.name, "revoked": await tokens.revoke_mcp_tokens(bench, actor, project)}


@router.post("/harnesses/{harness}/connect")
async def connect_harness(
    bench: Bench, actor: Actor, harness: str, body: wire.ConnectRequest
) -> list[wire.ConfigEdit]:
    desk = await desk_of(bench, actor, body.get("environment"))
    environment = desk.environment
    async with bench.lock(f"connect {harness}"):
        if body.get("undo"):
            edits = await asyncio.to_thread(connect.disconnect, bench, actor, harness, environment)
        else:
            given = body.get("command"), body.get("variables")
            edits = await asyncio.to_thread(connect.connect, bench, actor, harness, environment, *given)
    if desk.system == "wsl" and await find_app(desk, adapter_of(harness).facts.app):
        edits += await connect_app(bench, actor, desk, harness, undo=body.get("undo", False))
    return [cast(wire.ConfigEdit, asdict(edit)) for edit in edits]


@token_doors.post(MCP_PATH)
async def serve_mcp(bench: Bench, actor: Actor, request: Request) -> Response:
    """Streamable HTTP with no state: each request gets one JSON reply."""
    try:
        message = await _json_body(request)
    except Invalid as fault:
        return JSONResponse(mcp.failure(None, mcp.PARSE_ERROR, fault.message), 400)
    reply = mcp.respond(message, catalogue())
    if isinstance(reply, mcp.ToolCall):
        token: Token = request.scope["token"]
        caller = Caller(
            actor, bench.read.projects.get(id=token.project_id), client=request.headers.get("user-agent", "")
        )
        made = await make(Call(bench, caller, f"http/{new_id()}{new_id()}"), reply.name, reply.arguments)
        reply = mcp.success(reply.id, await made.reply())
    return Response(json.dumps(reply), media_type="application/json") if reply else Response(status_code=202)


@token_doors.post(METRICS_PATH)
async def take_telemetry(bench: Bench, request: Request) -> Response:
    if isinstance(metrics := await _json_body(request), dict):
        await take_metrics(bench, request.scope["token"], metrics)
    return JSONResponse({})


async def _json_body(request: Request) -> object:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise Invalid("The body is too large.", hint="Send at most 16 MB.")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise Invalid("The body is not JSON.", hint="Send one JSON object.") from None
