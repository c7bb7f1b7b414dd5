"""Projects, and the models that can work on them."""

from roost.server.context import Actor, Bench, View
from roost.server.problems import problem_view
from roost.server.routing import api_router
from roost.wire.server import HarnessModels, ModelsRequest
from roost.wire.worktrees import Adopted, AdoptRequest, Project
from roost.workbench.access import visible_projects
from roost.workbench.harnesses import models
from roost.workbench.processes.environment import environment_of
from roost.workbench.projects.adopt import adopt
from roost.workbench.projects.reconnect import reconnect_if_moved

router = api_router("projects")


@router.get("/projects")
async def list_projects(bench: Bench, actor: Actor, view: View) -> list[Project]:
    return [view.project(project) for project in visible_projects(bench, actor).values()]


@router.post("/projects")
async def adopt_project(bench: Bench, actor: Actor, view: View, body: AdoptRequest) -> Adopted:
    environment = await environment_of(bench, actor.id, body.get("environment"))
    moved_from = await reconnect_if_moved(bench, actor, body["source"], body.get("name"))
    adopted = await adopt(
        bench,
        actor,
        body["source"],
        name=body.get("name"),
        ssh_key=body.get("ssh_key"),
        environment=environment,
    )
    return {**view.project(adopted.project), "new": adopted.new, "moved_from": moved_from}


@router.post("/models")
async def list_models(bench: Bench, actor: Actor, body: ModelsRequest) -> list[HarnessModels]:
    """A POST, because what a harness offers depends on an environment, which has no place in a URL."""
    environment = await environment_of(bench, actor.id, body.get("environment"))
    offers = await models.list_models(
        bench, actor, body.get("harness"), body.get("folder") or "/", environment
    )
    return [_offer(offer) for offer in offers]


def _offer(offer: models.Offer) -> HarnessModels:
    problem = offer.problem
    return {
        "harness": offer.harness,
        "default": next((model.id for model in offer.models if model.default), None),
        "models": [
            {
                "id": model.id,
                "name": model.name,
                "efforts": list(model.efforts),
                "default": model.default,
                "default_effort": model.default_effort,
                "aliases": list(model.aliases),
            }
            for model in offer.models
        ],
        "problem": problem_view(problem),
    }
