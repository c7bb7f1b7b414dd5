"""Projects and their repositories."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, Table, Text, select

from roost.model.records import Project, Repository
from roost.store.columns import identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

projects = Table(
    "projects",
    metadata,
    identifier(),
    owner(),
    required("name"),
    required("path"),
    required("created_at", Float),
    Column("task_prefix", Text),
    Column("shared_with", Text),
    required("forgotten", Boolean),
    Index("projects_by_name", "owner_id", "name", unique=True),
)

repositories = Table(
    "repositories",
    metadata,
    identifier(),
    link("project_id", "projects", index=True),
    required("position", Integer),
    required("git_dir"),
    Column("user_checkout", Text),
    Column("origin", Text),
    Column("ssh_key", Text),
)


class Projects(Rows[Project]):
    table, record = projects, Project

    def all(self) -> list[Project]:
        return self._matching({}, order="name")


class Repositories(Rows[Repository]):
    table, record = repositories, Repository

    def of(self, project_id: str) -> list[Repository]:
        return self._all(
            select(repositories).filter_by(project_id=project_id).order_by(repositories.c.position)
        )
