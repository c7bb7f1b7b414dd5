"""Added-up usage and quotas, in the API's shape."""

from roost.model.quotas import Quota
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.views.records import Views
from roost.server.views.reports import usage_view
from roost.wire import reports, usage
from roost.workbench.usage.totals import Total


def total_view(view: Views, total: Total) -> reports.Total:
    return {
        "name": total.name,
        "title": total.title,
        "project": total.project_id and view.project_name(total.project_id),
        "sessions": total.sessions,
        "unpriced": total.unpriced,
        **usage_view(total.usage),
    }


def quota_view(quota: Quota) -> usage.Quota:
    def dated(at: float | None) -> str | None:
        return moment(at) if at else None

    limit = quota.limit
    return {
        "agent": quota.agent,
        "harness": quota.harness,
        "windows": [
            {
                "name": as_unicode(each.name),
                "used_percent": each.used_percent,
                "resets_at": dated(each.resets_at),
            }
            for each in quota.windows
        ],
        "seen_at": dated(quota.seen_at),
        "limit": {
            "reason": as_unicode(limit.reason),
            "at": moment(limit.at),
            "resets_at": dated(limit.resets_at),
        }
        if limit
        else None,
    }
