"""Bearer tokens for the loopback port. Only their digests are stored."""

import hashlib
import secrets

from roost.model.exchanges import Token
from roost.model.records import Project, User
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench


def new_secret() -> str:
    return f"roost_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


async def issue_mcp_token(bench: Workbench, actor: User, project: Project) -> str:
    authorize(actor, "change", project)
    secret = new_secret()
    async with bench.store.write() as db:
        db.tokens.add(Token(digest_of(secret), "mcp", actor.id, project.id, None, bench.now()))
        audit(db, bench.now(), actor, "token.issued", project, f"Made an MCP token for {project.name}")
    return secret


async def revoke_mcp_tokens(bench: Workbench, actor: User, project: Project) -> int:
    authorize(actor, "change", project)
    async with bench.store.write() as db:
        audit(db, bench.now(), actor, "token.revoked", project, f"Revoked MCP tokens for {project.name}")
        return db.tokens.revoke(door="mcp", project_id=project.id, owner_id=actor.id)
