"""Autopilot's switch, and what it is doing."""

from roost.model import autopilot_settings as named
from roost.model.text import as_unicode
from roost.server.context import Actor, Bench, View
from roost.server.routing import api_router
from roost.server.views.records import Views
from roost.server.views.reports import usage_view
from roost.server.views.tasks import keepers_view
from roost.wire import autopilot as wire
from roost.workbench.autopilot.status import Status, status_of
from roost.workbench.autopilot.switch import turn_off, turn_on
from roost.workbench.projects.around import project_meant

router = api_router("autopilot")


@router.get("/autopilot")
async def get_autopilot(
    bench: Bench, actor: Actor, view: View, project: str | None = None, from_folder: str | None = None
) -> wire.Autopilot:
    meant = await project_meant(bench, actor, project, from_folder)
    return _autopilot_view(view, status_of(bench, actor, meant), [])


@router.put("/autopilot")
async def switch_autopilot(
    bench: Bench, actor: Actor, view: View, body: wire.AutopilotSwitch
) -> wire.Autopilot:
    project, notices = await project_meant(bench, actor, body.get("project"), body.get("from_folder")), []
    if body["on"]:
        agent, seats = body.get("agent"), body.get("agents")
        notices = await turn_on(bench, actor, project, agent, seats, body.get("environment"))
    else:
        await turn_off(bench, actor, project)
    return _autopilot_view(view, status_of(bench, actor, project), notices)


def _autopilot_view(view: Views, status: Status, notices: list[str]) -> wire.Autopilot:
    settings, seats = status.settings, status.seats
    return {
        "project": status.project.name,
        "on": settings[named.IS_ON],
        "agent": settings[named.AGENT] or None,
        "live": len(seats.taken),
        "harnesses": [
            {"harness": name, "live": seats.taken.count(name), "most": seats.most_of.get(name)}
            for name in sorted({*seats.taken, *seats.most_of} - {""})
        ],
        "limits": {
            "agents": seats.most,
            "to_review": settings[named.TO_REVIEW] or None,
            "task_tokens": settings[named.TASK_TOKENS] or None,
            "task_dollars": settings[named.TASK_DOLLARS] or None,
            "day_tokens": settings[named.DAY_TOKENS] or None,
            "day_dollars": settings[named.DAY_DOLLARS] or None,
        },
        "today": usage_view(status.today),
        "tasks": [
            {
                "key": each.task.key,
                "title": each.task.details.title,
                "state": each.state,
                "reason": as_unicode(each.reason),
                "session": each.session.id if each.session else None,
                "keepers": keepers_view(view, each.task),
            }
            for each in status.tasks
        ],
        "queued": view.sessions(status.queued),
        "notices": notices,
    }
