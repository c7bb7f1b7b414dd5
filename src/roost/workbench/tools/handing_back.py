"""attach_image and finish_task."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from roost.git import diffs
from roost.model.changes import FileChange
from roost.model.course import Evidence
from roost.model.errors import Invalid, NotFound, Refusal, refusal_for
from roost.model.happenings import HandedBack
from roost.model.proposals import PLANNING
from roost.model.records import Session, new_id
from roost.model.reports import LARGEST_IMAGE, Claim, Image, Link, Report, image_type, judged, outcome_given
from roost.model.tasks import Details
from roost.model.text import title_from
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.bench import log
from roost.workbench.checkpoints.take import latest_files
from roost.workbench.checks.plan import begin_trial, plan_for_hand_back, verdict_until_settled
from roost.workbench.events import announce
from roost.workbench.happenings import Grounds, freed_by, happen, show_question
from roost.workbench.repos.changes import files_changed_in_members
from roost.workbench.review.turns import own_work
from roost.workbench.tasks.write import insert_task
from roost.workbench.tools.arguments import AttachImage, FinishTask, FollowUp, GivenImage, GivenLink
from roost.workbench.tools.call import Call, Result
from roost.workbench.tools.picking_up import draft_session, take_up
from roost.workbench.worktrees.workspace import open_workspace
from roost.wsl import linux_path


async def attach_image(call: Call, given: AttachImage) -> Result:
    session = call.session(given)
    with _copies(call) as images:
        images.append(await _copy_in(call, session, given.path, given.caption))

        def effect(db: Queries) -> Result:
            image = db.images.add(images[0])
            announce(
                db, image.created_at, "agent", "session.image", session, image=image.id, caption=image.caption
            )
            return {"attached": image.id, "next": "It joins your next report."}

        return await call.commit(effect)


async def finish_task(call: Call, given: FinishTask) -> Result:
    bench, (session, task) = call.bench, call.subject(given)
    if session and session.proposal and session.proposal.stage in PLANNING:
        raise Refusal(
            "There is nothing to hand back until the user has approved the plan.", hint="Just end your turn."
        )
    done_when = task.details.done_when if task else ()
    criteria = judged(
        given.summary, done_when, ((each.item, each.verdict, each.note) for each in given.criteria)
    )
    outcome, links = outcome_given(given.outcome, criteria), tuple(map(_link, given.links))
    session = session or await draft_session(call, task, title_from(given.summary))
    files, checkpoint = await _files_changed(call, session)
    trials = await plan_for_hand_back(bench, session, task)

    def effect(db: Queries) -> Result:
        key, now = take_up(call, db, session, task, "finish_task").id, bench.now()
        for question in db.questions.pending(session_id=key):
            db.questions.change(question, state="withdrawn")
        show_question(db, now, "agent", key, "it handed back")
        grounds = Grounds(Evidence("tool", "finish_task"), "it handed back")
        finished = happen(db, now, "agent", key, HandedBack(outcome, verdict_until_settled(trials)), grounds)
        filed = (
            insert_task(bench, db, "agent", finished.project_id, _details(f), "backlog")
            for f in given.follow_ups
        )
        verify = given.verify if isinstance(given.verify, str) else "\n".join(given.verify)
        questions = tuple(question for question in given.questions if question.strip())
        claim = Claim(
            outcome,
            given.summary,
            criteria,
            verify,
            questions,
            given.details,
            links,
            tuple(t.key for t in filed),
        )
        speaks_for = None if finished.contends else finished.task_id
        report = db.reports.add(Report(UNNUMBERED, key, speaks_for, claim, files, checkpoint, now))
        for image in [*db.images.of(key, report_number=None), *map(db.images.add, images)]:
            db.images.change(image, report_number=report.number)
        announce(db, now, "agent", "session.reported", finished, report=report.number, outcome=outcome)
        for trial in trials:
            begin_trial(bench, db, "roost", replace(trial, session_id=key, report_number=report.number))
        result: Result = {
            "handed_back": outcome,
            "session": key,
            "files_changed": [f.path for f in files or ()][:100],
        }
        if outcome != given.outcome:
            result["note"] = "It counts as partial, since not every Done-when item is met."
        if any(trial.verdict == "running" for trial in trials):
            result["checks"] = "roost is running them. If they fail, you get a message."
        if claim.follow_ups:
            result["filed"] = claim.follow_ups
        if task and (ready := freed_by(db, db.tasks.get(id=task.id))):
            result["now_ready"] = [each.key for each in ready]
        return result | {"next": "End your turn. The user reviews it, and may send it back."}

    with _copies(call) as images:
        for each in given.images:
            each = each if isinstance(each, GivenImage) else GivenImage(path=each)
            if not bench.read.images.find(id=each.path, session_id=session.id):  # what attach_image returned
                images.append(await _copy_in(call, session, each.path, each.caption))
        return await call.commit(effect)


async def _files_changed(call: Call, session: Session) -> tuple[tuple[FileChange, ...] | None, int | None]:
    """Against the files as they were at its launch, so what was dirty then is not counted."""
    first = call.bench.read.checkpoints.first_of(session)
    try:
        inside = await files_changed_in_members(call.bench, session)
        async with open_workspace(call.bench, session.worktree_id) as workspace:
            if not workspace.checkouts:
                return tuple(inside) or None, None
            checkout, now = workspace.only_checkout(), await latest_files(call.bench, workspace)
        if not first:
            return None, now.number
        old, new = (each.snapshots[checkout.id].tree for each in (first, now))
        if checkout.chain:  # nor is what its predecessors have changed since
            old = (await own_work(checkout, first, now)).old
        return (
            *await asyncio.to_thread(diffs.changed_files, checkout.git_dir, old, new),
            *inside,
        ), now.number
    except Refusal as refusal:  # a report without them is better than none
        log.warning("Can't list the files of %s: %s", session.id, refusal.message)
        return None, None


@contextmanager
def _copies(call: Call) -> Iterator[list[Image]]:
    """Those that no row names afterwards are deleted again."""
    images: list[Image] = []
    try:
        yield images
    finally:
        for image in images:
            if not call.bench.read.images.find(id=image.id):
                Path(call.bench.home.path("images", image.file_name)).unlink(missing_ok=True)


async def _copy_in(call: Call, session: Session, name: str, caption: str) -> Image:
    bench = call.bench
    worktree = bench.read.worktrees.get(id=session.worktree_id)
    path = os.path.join(
        call.caller.folder or os.path.join(worktree.path, session.subfolder), linux_path(name)
    )
    content = await bench.place_for(worktree).steward.read_start(path, LARGEST_IMAGE + 1)
    if content is None:
        raise NotFound(f"There is no file to read at {path}.", hint="Give the image's whole path.")
    if len(content) > LARGEST_IMAGE:
        raise Invalid(f"{name} is larger than 20 MB.", hint="Crop it or compress it.")
    if not (media_type := image_type(content)):
        raise Invalid(f"{name} is not a PNG, JPEG, GIF or WebP image.", hint="Save it as one of those.")
    image = Image(new_id(), session.id, media_type, caption, bench.now())
    await asyncio.to_thread(_store, Path(bench.home.path("images", image.file_name)), content)
    return image


def _store(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        path.unlink(missing_ok=True)
        raise refusal_for(error, str(path)) from None


def _link(given: GivenLink | str) -> Link:
    link = Link(given) if isinstance(given, str) else Link(given.url, given.title)
    if not link.url.lower().startswith(("http://", "https://")):
        raise Invalid(f"{link.url!r} is not an http or https link.", hint="Put anything else in `details`.")
    return link


def _details(given: FollowUp | str) -> Details:
    return (
        Details(given)
        if isinstance(given, str)
        else Details(given.title, given.description, tuple(given.done_when))
    )
