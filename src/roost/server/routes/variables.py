"""A project's variables and secrets. No route gives a secret's value back."""

import base64

from roost.model.errors import Invalid
from roost.server.context import Actor, Bench
from roost.server.routing import api_router
from roost.server.views.variables import changed_view, variable_view
from roost.wire import variables as wire
from roost.workbench.projects.around import project_meant
from roost.workbench.variables import editing
from roost.workbench.variables.importing import import_dotenv

router = api_router("variables", "/variables")


@router.get("")
async def list_variables(
    bench: Bench, actor: Actor, project: str | None = None, folder: str | None = None
) -> list[wire.Variable]:
    """With the secrets, by name."""
    meant = await project_meant(bench, actor, project, folder)
    return [variable_view(bench, each) for each in editing.list_variables(bench, actor, meant)]


@router.post("")
async def set_variables(bench: Bench, actor: Actor, body: wire.VariablesRequest) -> wire.ChangedVariables:
    """Processes get them when they next start."""
    meant, values = await project_meant(bench, actor, body.get("project"), body.get("folder")), body["values"]
    secrets = list(values) if body.get("secret") else []
    return changed_view(bench, meant, await editing.set_variables(bench, actor, meant, values, secrets))


@router.post("/import")
async def import_variables(bench: Bench, actor: Actor, body: wire.DotenvRequest) -> wire.ChangedVariables:
    """From a `.env` file: all of it, or nothing."""
    meant = await project_meant(bench, actor, body.get("project"), body.get("folder"))
    try:
        content = base64.b64decode(body["content"], validate=True)
    except ValueError:
        raise Invalid("content: It is not base64.", hint="Send the file's bytes in base64.") from None
    name, secrecy = body.get("name", ".env"), body.get("secrets", "guess")
    return changed_view(bench, meant, await import_dotenv(bench, actor, meant, content, name, secrecy))


@router.delete("/{name:path}")
async def remove_variable(
    bench: Bench,
    actor: Actor,
    name: str,
    project: str | None = None,
    folder: str | None = None,
    forget: bool = False,
) -> wire.RemovedVariable:
    """A secret's values stay masked, unless `forget` is given."""
    meant = await project_meant(bench, actor, project, folder)
    await editing.remove_variable(bench, actor, meant, name, forget=forget)
    return {"project": meant.name, "name": name}
