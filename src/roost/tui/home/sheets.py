"""What the preview says of each kind of entry."""

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from roost.model.text import counted, listed, shortened, title_from
from roost.tui.home.rows import badge
from roost.tui.ui.words import block, checks, counts, joined, line, size, stacked
from roost.wire.board import Card
from roost.wire.inbox import Item
from roost.wire.reports import Report
from roost.wire.review import Change
from roost.wire.sessions import Cloud, SessionDetail
from roost.wire.transcripts import Part
from roost.wire.worktrees import Project, Worktree

_LONGEST_TEXT = 4000
_MOST_FILES = 200
_VERDICTS = {"met": ("✓", "green"), "partly": ("~", "yellow"), "not_met": ("✗", "red")}
_RESULTS = {"passed": ("✓", "green"), "failed": ("✗", "red")}
_BLANK = Text(" ")

WELCOME = Text.assemble(
    ("Nothing is running yet.\n\n", "bold"),
    "roost gives each agent a git worktree of its own, keeps it running when you leave, "
    "and shows here who needs you.\n\n",
    ("  w  ", "bold cyan"),
    "Start an agent in a new worktree\n",
    ("  ?  ", "bold cyan"),
    "See all keys\n",
    ("  q  ", "bold cyan"),
    "Quit\n\n",
    ("To look around first, with no agent and no key: roost demo", "dim"),
)


def facts_of(card: Card, session: SessionDetail | None) -> Text:
    model = session and (session["model"] or session["reported"]["model"])
    return joined(
        [
            badge(card["badge"]),
            line(" ".join(filter(None, [card["agent"] or card["harness"] or card["type"], model]))),
            line(card["app"] and f"in {card['app']}"),
            line(f"{card['project']}/{card['worktree']}", "blue"),
            size(card["size"]),
            checks(card["checks"], landed=card["landed"]),
            line("would conflict", "yellow") if card["conflicts"] else None,
        ]
    )


def need_of(card: Card) -> Text:
    """Why it waits, or else where it has got."""
    item, plan = card["item"], card["plan"]
    if item and item["kind"] not in ("finished", "turn_ended"):  # those are in sight already
        return need(item)
    doing = card["line"] or (plan and plan["step"])
    return line(f"● {doing}", "cyan") if doing and card["in_turn"] else Text()


def other_needs(items: Sequence[Item]) -> Text:
    if not items:
        return Text()
    more = f" (and {len(items) - 1} more in `roost inbox`)" * (len(items) > 1)
    return line(f"+ {title_from(items[0]['reason'], 120)}{more}", "yellow")


def need(item: Item) -> Text:
    choices = joined(map(line, item["choices"]), " / ")
    return stacked(block(f"▶ {shortened(item['reason'], _LONGEST_TEXT)}", "bold yellow"), choices)


def cloud_sheet(cloud: Cloud) -> Text:
    return stacked(
        line(cloud["account"]),
        line(cloud["url"], "cyan"),
        line(cloud["pull_request"] and f"Its pull request: {cloud['pull_request']}"),
        line(cloud["problem"] and f"! {cloud['problem']}", "yellow"),
    )


def report_sheet(report: Report) -> Text:
    """What the agent claims and what roost found are kept apart."""
    run, files = report["checks"], [each["path"] for each in report["files"]]
    results = [
        stacked(
            _marked(
                _RESULTS.get(each["state"], ("·", "dim")),
                f"{each['name']}: {each['state'].replace('_', ' ')}",
            ),
            block(each["excerpt"], "dim"),
        )
        for each in (run["results"] if run else ())
    ]
    return stacked(
        line(f"The agent reports: {report['outcome']}", "bold"),
        block(shortened(report["summary"], _LONGEST_TEXT)),
        *(_marked(_VERDICTS[each["verdict"]], each["text"]) for each in report["criteria"]),
        *(block(f"? {each}", "bold yellow") for each in report["questions"]),
        _BLANK,
        line("roost's checks" if results else "roost ran no checks", "bold"),
        *results,
        *(line(f"! {each}", "yellow") for each in (run["warnings"] if run else ())),
        line(f"{counted(len(files), 'file')}: {listed(files)}", "dim") if files else None,
    )


def _marked(mark: tuple[str, str], text: str) -> Text:
    return Text.assemble(mark, " ", line(text))


def transcript_sheet(parts: Iterable[Part]) -> Text:
    return stacked(*(each for part in parts for each in _part(part)))


def _part(part: Part) -> Iterator[Text]:
    if part["kind"] == "user" or part["kind"] == "agent" or part["kind"] == "reasoning":
        sign, style = {"user": (">", "cyan"), "agent": ("●", ""), "reasoning": ("∴", "dim")}[part["kind"]]
        yield block(f"{sign} {shortened(part['text'].strip(), _LONGEST_TEXT)}", style)
    elif part["kind"] == "tool":
        state = None if part["state"] == "done" else line(part["state"], "yellow")
        yield joined(
            [line(f"▸ {part['name']}", "bold"), line(title_from(part["subject"]), "dim"), state], " "
        )
    elif part["kind"] == "permission" or part["kind"] == "question":
        outcome = (
            None if part["state"] in ("open", "closed") else line(part["answer"] or part["state"], "dim")
        )
        yield joined([line(f"? {title_from(part['text'])}", "yellow"), outcome])
    elif part["kind"] == "plan":
        yield from (line(f"[{'x' if step['done'] else ' '}] {step['text']}", "dim") for step in part["steps"])
    elif part["kind"] == "notice":
        yield line(f"! {part['text']}", "yellow")


def worktree_sheet(worktree: Worktree, change: Change | None) -> Text:
    files, request = change["files"] if change else [], worktree["pull_request"]
    branch = " from ".join(filter(None, [worktree["branch"], worktree["base"]]))
    return stacked(
        joined([line(branch, "blue"), checks(worktree["checks"], landed=worktree["landed"])]),
        line(worktree["path"], "dim"),
        line(f"{counted(len(worktree['sessions']), 'session')}, {worktree['live']} live"),
        line(request["url"]) if request else None,
        *(
            line(f"! It would conflict in {listed(each['files'])}", "yellow")
            for each in worktree["conflicts"]
        ),
        _BLANK,
        *(joined([line(f["path"]), counts(f["added"], f["removed"])], "  ") for f in files[:_MOST_FILES]),
        line(f"… {counted(len(files) - _MOST_FILES, 'more file')}", "dim") if files[_MOST_FILES:] else None,
        line("No file differs from the base.", "dim") if change and not files else None,
    )


def project_sheet(project: Project) -> Text:
    return stacked(
        line(project["path"]),
        line(project["origin"], "dim"),
        _BLANK,
        Text.assemble(("w", "bold cyan"), " starts an agent in a new worktree of it."),
    )
