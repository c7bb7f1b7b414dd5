"""An Agent: a named way to launch a harness."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from roost.model.options import Options

DEFAULT = "default"  # names whichever Agent is the default


@dataclass(frozen=True)
class Profile:
    owner_id: str
    name: str
    harness: str
    options: Options = field(default_factory=Options)
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    avatar: str = ""
    enabled: bool = True
    is_default: bool = False

    def under(self, given: Options) -> Options:
        """Its options, where a launch gives none of its own."""
        own = self.options
        return Options(
            model=given.model or own.model,
            effort=given.effort or own.effort,
            fast=given.fast or own.fast,
            approvals=given.approvals or own.approvals,
            readonly=given.readonly,
            land=given.land,
            arguments=(*own.arguments, *given.arguments),
            instructions=own.instructions,
        )
