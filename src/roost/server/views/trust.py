"""A project's `roost.toml` as the API shows it."""

import difflib
import json
import os

from roost.model.project_file import ProjectFile, merged
from roost.model.remotes import without_credentials
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.problems import problem_view
from roost.wire import trust as wire
from roost.workbench.bench import Workbench
from roost.workbench.services.find import declared_services
from roost.workbench.trust.files import private_path
from roost.workbench.trust.in_force import in_force
from roost.workbench.trust.offer import Offer


def trust_view(bench: Workbench, offer: Offer, notices: list[str]) -> wire.Trust:
    current, private = in_force(bench, offer.project), private_path(bench, offer.project)
    return {
        "project": offer.project.name,
        "state": offer.state,
        "source": as_unicode(offer.source.name),
        "text": offer.text,
        "digest": offer.digest,
        **_commands(merged(offer.declared)),
        "clones": {each.name: without_credentials(each.url) for each in offer.declared.children if each.url},
        "problem": problem_view(offer.fault),
        "changes": _changes(offer),
        "trusted_at": moment(offer.trusted.trusted_at) if offer.trusted else None,
        "suspect": offer.suspect.id if offer.suspect and offer.state != "trusted" else None,
        "in_force": {
            **_commands(current.file),
            "reason": current.reason and as_unicode(current.reason),
            "problem": problem_view(current.fault or declared_services(bench, offer.project)[1]),
        },
        "private_path": as_unicode(private),
        "has_private_file": os.path.lexists(private),
        "notices": notices,
    }


def _commands(file: ProjectFile) -> wire.Commands:
    return {
        "setup": {"copy": list(file.setup.copy), "run": file.setup.run, "timeout": file.setup.timeout},
        "checks": [
            {
                "name": check.name,
                "run": check.run,
                "timeout": check.timeout,
                "dir": check.dir,
                "paths": list(check.paths),
            }
            for check in file.checks
        ],
        "services": {
            name: {key: json.dumps(value, default=str) for key, value in table.items()}
            for name, table in file.services.items()
        },
    }


def _changes(offer: Offer) -> list[str]:
    if not offer.trusted or offer.text is None:
        return []
    old, new = (text.removesuffix("\n").split("\n") for text in (offer.trusted.text, offer.text))
    return list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
