"""Tasks, comparisons and proposals."""

from tests.team.rules import ADD, LIST, READ, STEER

RULES = {
    "list_tasks": LIST,
    "list_comparisons": LIST,
    "list_proposals": LIST,
    "add_task": ADD({"project": "{project}", "title": "Another"}),
    "import_tasks": ADD({"project": "{project}", "name": "tasks.md", "content": ""}),
    "get_task": READ,
    "list_task_events": READ,
    "edit_task": STEER({"title": "Mine"}),
    "start_task": STEER({"harness": "scripted"}),
    "attach_session": STEER({"session": "{session}"}),
    "mark_done": STEER,
    "send_back": STEER({"kind": "changes", "text": "Again"}),
    "start_comparison": STEER({"task": "{task}", "agents": ["scripted", "scripted"]}),
    "get_comparison": READ,
    "list_differences": READ(new="A"),
    "pick_contender": STEER({"contender": "A"}),
    "drop_comparison": STEER,
    "preview_idea": ADD({"project": "{project}", "name": "An idea", "request": "Do it"}),
    "start_proposal": STEER(
        {
            "project": "{project}",
            "worktree": "{worktree_name}",
            "name": "An idea",
            "request": "Do it",
            "harness": "scripted",
        }
    ),
    "look_up_proposal": READ(reference="{proposal}"),
    "get_proposal": READ,
    "get_plan": READ,
    "mark_plan_read": READ({"checkpoint": "c1"}),
    "edit_restatement": STEER({"text": "Mine"}),
    "revise_proposal": STEER({}),
    "generate_plan": STEER({}),
    "execute_proposal": STEER({}),
    "split_proposal": STEER({}),
    "retry_proposal": STEER({}),
    "archive_proposal": STEER({}),
    "add_plan_note": ADD({"text": "Why?"}),
    "edit_plan_note": STEER({"text": "Mine"}, at={"note_id": "{note}"}),
    "remove_plan_note": STEER(at={"note_id": "{note}"}),
}
