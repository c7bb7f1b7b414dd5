"""Taking a project's variables and secrets from a `.env` file."""

import re
from typing import Literal, TypeAlias

from roost.model.dotenv import read_dotenv
from roost.model.errors import Invalid
from roost.model.masking import URL_PASSWORD
from roost.model.records import Project, User
from roost.model.text import one_line
from roost.model.variables import LARGEST_TOTAL
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.variables.editing import Changed, check_variable, set_variables
from roost.workbench.variables.values import readable_values

Secrecy: TypeAlias = Literal["guess", "all", "none"]

_LARGEST_FILE = 2 * LARGEST_TOTAL
_SECRET_NAME = re.compile(
    r"(SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|(^|_)(KEY|PASS|PWD|PAT|SALT|DSN|AUTH))"
    r"(_(BASE|BASE64|B64|JSON|PEM|HASH|PROD|DEV|TEST|LIVE|V?\d+))?$|WEBHOOK_URL$",
    re.IGNORECASE,
)
_PUBLIC_NAME = re.compile(r"(^|_)(PUBLIC|PUBLISHABLE)_KEY$", re.IGNORECASE)
_SECRET_VALUE = re.compile(
    rf"{URL_PASSWORD.pattern}|PRIVATE KEY-----|(?i:password|pwd)=[^;&\s]"
    r"|^(sk[-_]|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AKIA)[\w-]{12}"
)


async def import_dotenv(
    bench: Workbench, actor: User, project: Project, content: bytes, file_name: str, secrecy: Secrecy
) -> Changed:
    """What is a secret stays one, and so is what the file builds from one."""
    authorize(actor, "manage", project)
    file_name = one_line(file_name)
    if len(content) > _LARGEST_FILE:
        raise Invalid(f"{file_name} is over {_LARGEST_FILE:,} bytes.", hint="Check that it is a .env file.")
    dotenv = read_dotenv(content, file_name, readable_values(bench, project.id))
    secrets = {each.name for each in bench.read.variables.of(project.id) if each.is_secret}
    values, notices = {}, dotenv.notices
    for name, assignment in sorted(dotenv.assignments.items(), key=lambda item: item[1].line):
        where, value = f"{file_name}, line {assignment.line}", assignment.value
        try:
            check_variable(name, value)
        except Invalid as problem:
            raise Invalid(f"{where}: {problem.message} Nothing was imported.", problem.hint) from None
        if not value and name in secrets:  # as in a .env.example
            notices.append(f"{where}: {name} is empty, so the secret of that name stays as it is.")
            continue
        values[name] = value
        is_wished = secrecy == "all" or (secrecy == "guess" and _looks_secret(name, value))
        if value and (is_wished or assignment.uses & secrets):
            secrets.add(name)
    changed = await set_variables(bench, actor, project, values, [name for name in values if name in secrets])
    return Changed(changed.variables, notices + changed.notices)


def _looks_secret(name: str, value: str) -> bool:
    by_name = _SECRET_NAME.search(name) and not _PUBLIC_NAME.search(name)
    return bool((by_name and value.lower() not in ("true", "false", "0", "1")) or _SECRET_VALUE.search(value))
