"""The HTTP API, put together."""

from fastapi import FastAPI

from roost import __version__
from roost.server.bounds import Bounds
from roost.server.context import Serving
from roost.server.gate import Gate
from roost.server.problems import HANDLERS
from roost.server.routes import (
    accounts,
    agents,
    autopilot,
    board,
    changes,
    comments,
    comparisons,
    composing,
    conflicts,
    conversations,
    devices,
    digest,
    disk,
    elsewhere,
    events,
    harnesses,
    ideas,
    inbox,
    landing,
    logins,
    people,
    presets,
    previews,
    profiles,
    progress,
    projects,
    proposals,
    pull_requests,
    push,
    repos,
    server,
    services,
    sessions,
    settings,
    setups,
    sharing,
    skills,
    slack,
    tasks,
    terminals,
    trust,
    undo,
    usage,
    variables,
    vaults,
    worktrees,
)
from roost.server.routing import API


def create_app(serving: Serving) -> FastAPI:
    app = create_api()
    app.state.serving = serving
    app.add_middleware(Bounds)  # inside the gate, which passes previews by it
    app.add_middleware(Gate, bench=serving.bench)
    return app


def create_api() -> FastAPI:
    app = FastAPI(
        title="roost",
        version=__version__,
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # those pages load their scripts from elsewhere
        redoc_url=None,
    )
    for kind, handler in HANDLERS.items():
        app.add_exception_handler(kind, handler)
    for routes in (
        sessions,
        board,
        elsewhere,
        harnesses,
        conversations,
        composing,
        profiles,
        tasks,
        autopilot,
        comparisons,
        proposals,
        ideas,
        inbox,
        digest,
        usage,
        progress,
        agents,
        worktrees,
        sharing,
        setups,
        changes,
        comments,
        landing,
        conflicts,
        pull_requests,
        projects,
        vaults,
        accounts,
        variables,
        repos,
        services,
        trust,
        events,
        undo,
        disk,
        settings,
        skills,
        presets,
        previews,
        terminals,
        devices,
        logins,
        people,
        push,
        slack,
        server,
    ):
        app.router.routes += routes.router.routes
    app.router.routes += agents.token_doors.routes
    return app
