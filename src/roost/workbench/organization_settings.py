"""The level of settings between a project's and the instance's."""

from collections.abc import Mapping

from roost.model.setting_types import Value
from roost.store.queries import Queries


class OrganizationSettings:
    """They are in the database, and copied here, since settings are asked for all the time."""

    def __init__(self, read: Queries) -> None:
        self._read = read
        self._chosen: dict[str, dict[str, Value]] = {}
        self.refresh()

    def refresh(self) -> None:
        chosen: dict[str, dict[str, Value]] = {}
        for each in self._read.organization_settings.all():
            chosen.setdefault(each.organization_id, {})[each.key] = each.value
        self._chosen = chosen

    def of(self, organization_id: str) -> Mapping[str, Value]:
        return self._chosen.get(organization_id, {})

    def inherited_by(self, project_name: str) -> Mapping[str, Value]:
        project = self._read.projects.find(name=project_name) if self._chosen else None
        return self.of(self._read.organizations.id_of(project)) if project else {}
