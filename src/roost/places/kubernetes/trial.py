"""Whether a pod could be made and reached, found out without making one."""

from roost.model.errors import Denied
from roost.model.kubernetes_settings import POD_IMAGE, RUNTIME_IMAGE
from roost.model.setting_types import Settings
from roost.places.kubernetes.cluster import Clusters, Target
from roost.places.kubernetes.manifest import Identity, manifest

# An exec over a WebSocket is a `get`, which newer clusters check as a `create` too.
_NEEDED = (("create", ""), ("get", ""), ("list", ""), ("delete", ""), ("get", "exec"), ("create", "exec"))


async def require_usable(settings: Settings) -> Target:
    """The cluster tries the pod against its namespace's rules and quotas. It pulls no image for that."""
    stand_in = {
        POD_IMAGE.key: settings[POD_IMAGE] or settings[RUNTIME_IMAGE]
    }  # each project may have its own
    pod = manifest(Identity("doctor", "trial", 0), Settings({**settings.chosen, **stand_in}))
    clusters = Clusters()
    try:
        cluster = await clusters.at(Target.of(settings), lambda: settings)
        lacking = [
            f"{verb} pods{part and f'/{part}'}"
            for verb, part in _NEEDED
            if not await cluster.allows(verb, part)
        ]
        if lacking:
            raise Denied(
                f"In the namespace {cluster.target.namespace}, roost may not {', '.join(lacking)}.",
                hint="Give its account a Role that allows that. docs/kubernetes.md lists what it needs.",
            )
        await cluster.create(pod, dry_run=True)
        return cluster.target
    finally:
        await clusters.close()
