"""The three steps of a landing that concern a remote."""

from roost.workbench.pull_requests.destination import Destination, destination_of
from roost.workbench.pull_requests.propose import Proposed, Wording, propose
from roost.workbench.pull_requests.push import push

__all__ = ["Destination", "Proposed", "Wording", "destination_of", "propose", "push"]
