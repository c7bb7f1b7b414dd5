"""A cloud session's work, as the API shows it."""

from roost.model.cloud import account_of
from roost.model.records import Session
from roost.store.queries import Queries
from roost.wire.sessions import Cloud


def cloud_view(db: Queries, session: Session) -> Cloud | None:
    if not (work := session.cloud):
        return None
    return {
        "state": work.state,
        "account": account_of(work, is_watched=bool(db.sessions.in_a_cloud(id=session.id))),
        "url": work.url,
        "id": work.id,
        "branch": work.branch,
        "fetched": work.fetched,
        "pull_request": work.pull_request,
        "problem": work.problem,
    }
