"""Projects, and what is set for each."""

from tests.team.rules import LIST, MACHINE, MANAGE, READ

RULES = {
    "list_projects": LIST,
    "adopt_project": MACHINE({"source": "{folder}"}),
    "list_branches": READ,
    "list_children": READ,
    "share_project": MANAGE,
    "unshare_project": MANAGE,
    "get_autopilot": READ(project="{project}"),
    "list_variables": READ(project="{project}"),
    "list_settings": READ(project="{project}"),
    "list_skills": READ(project="{project}"),
    "list_presets": READ(project="{project}"),
    "get_setting": READ(at={"key": "place"}, project="{project}"),
    "set_setting": MANAGE({"value": "sandbox"}, at={"key": "place"}, project="{project}"),
    "unset_setting": MANAGE(at={"key": "place"}, project="{project}"),
    "switch_autopilot": MANAGE({"project": "{project}", "on": True}),
    "show_trust": READ({"project": "{project}"}),
    "issue_token": READ({"project": "{project}"}),
    "revoke_tokens": READ({"project": "{project}"}),
    "approve_trust": MANAGE({"project": "{project}", "digest": "any"}),
    "revoke_trust": MANAGE({"project": "{project}"}),
    "init_project": MANAGE({"project": "{project}"}),
    "set_variables": MANAGE({"project": "{project}", "values": {"NAME": "value"}}),
    "import_variables": MANAGE({"project": "{project}", "content": ""}),
    "remove_variable": MANAGE(at={"name": "ANIMAL"}, project="{project}"),
}
