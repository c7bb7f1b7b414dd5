"""Variables, secrets and what a session received, as the API shows them."""

from roost.model.records import Project
from roost.model.times import moment
from roost.model.variables import Receipt, Variable
from roost.wire import variables as wire
from roost.workbench.bench import Workbench
from roost.workbench.variables.editing import Changed


def changed_view(bench: Workbench, project: Project, changed: Changed) -> wire.ChangedVariables:
    variables = [variable_view(bench, each) for each in changed.variables]
    return {"project": project.name, "variables": variables, "notices": changed.notices}


def variable_view(bench: Workbench, variable: Variable) -> wire.Variable:
    return {
        "name": variable.name,
        "secret": variable.is_secret,
        "value": None if variable.is_secret else variable.stored,
        "readable": not variable.is_secret or bench.key_file.decrypt(variable.stored) is not None,
        "updated_at": moment(variable.updated_at),
    }


def received_view(receipt: Receipt | None) -> wire.Received | None:
    if not receipt:
        return None
    received = receipt.received
    return {
        "variables": list(received.variables),
        "secrets": list(received.secrets),
        "files": list(received.files),
        "setup": received.setup,
        "vaults": list(received.vaults),
        "skills": list(received.skills),
        "git_author": received.git_author,
    }
