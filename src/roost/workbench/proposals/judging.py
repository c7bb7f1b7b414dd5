"""What the end of a turn means for a stage. roost goes by the files, and not by the agent's word."""

import os
from dataclasses import replace

from roost.model import openspec
from roost.model.proposals import Order, Problem, ProposalStage, Round, lacking_parts
from roost.model.settings import PLAN_RETURNS
from roost.model.text import counted, listed, shortened, title_from
from roost.model.transcript import Passage, Summary, Words
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.proposals import wording
from roost.workbench.proposals.plans import Plan, checkpoint_of, faults_now, plan_at, plan_now
from roost.workbench.proposals.standing import Standing, move_to, standing_of
from roost.workbench.proposals.steps import complete, note_steps, open_steps
from roost.workbench.proposals.strays import has_company, strays_of
from roost.workbench.transcripts.outline import add_notice

RETRY = "Retry the stage, or tell the agent what to do."
_LAST_MESSAGES = 20
_LONGEST_REASON = 500  # characters


async def judge(bench: Workbench, standing: Standing, run: Passage) -> None:
    """`run` is the summary of the latest turn."""
    assert isinstance(run.part, Summary)
    was_ordered = standing.proposal.attempt.brief is not None
    if run.part.outcome != "completed" and was_ordered:
        await break_off(bench, standing, cut_off(standing), run)
    elif standing.progress.stage == "optimizing":
        await _judge_restatement(bench, standing, run)
    elif standing.progress.stage == "generating":
        await _judge_plan(bench, standing, run)
    else:
        await _judge_work(bench, standing, run)


async def break_off(
    bench: Workbench, standing: Standing, problem: Problem, run: Passage | None = None
) -> None:
    """Code that was written until then is caught now, since later changes may be the user's."""
    strays = await strays_of(bench, standing) if standing.progress.stage == "generating" else []
    await _settle(bench, standing, run, problem=problem, strays=strays)


def cut_off(standing: Standing) -> Problem:
    waiting, ended = standing.session.status.waiting, standing.session.status.ended
    if ended:
        words = {"killed": "was killed", "lost": "was lost", "failed": "did not start", "exited": "exited"}
        evidence = standing.session.course.evidence if ended.how in ("failed", "exited") else None
        why = f" {shortened(' '.join(evidence.text.split()), _LONGEST_REASON)}" if evidence else ""
        return Problem(f"Its agent {words.get(ended.how, 'was stopped')} before it was through.{why}", RETRY)
    if waiting and waiting.kind not in ("turn_ended", "input"):
        return Problem(f"Its agent's turn failed: {title_from(waiting.reason)}", RETRY)
    return Problem("Its agent was interrupted.", RETRY)


async def _judge_restatement(bench: Workbench, standing: Standing, run: Passage) -> None:
    """An agent may chat before or after it. One that strays from the form is the user's to edit or redo."""
    if not (said := _said(bench.read, standing)):
        await _settle(
            bench, standing, run, problem=Problem("Its agent ended its turn without a word.", RETRY)
        )
        return
    restatement = min(said, key=lambda text: len(lacking_parts(text)))
    strays = [] if has_company(bench, standing) else await strays_of(bench, standing)
    await _settle(bench, standing, run, "drafted", strays=strays, restatement=restatement)


async def _judge_plan(bench: Workbench, standing: Standing, run: Passage) -> None:
    proposal, attempt = standing.proposal, standing.proposal.attempt
    plan, strays = await plan_now(bench, proposal), await strays_of(bench, standing)
    faults = await faults_now(bench, proposal, plan)
    if not proposal.rounds:  # after that, the user may have ticked what they will do themselves
        faults += openspec.ticked_early(plan.around, plan.change)
    may_return = attempt.returns < bench.settings_in_background(standing.session.project_id)[PLAN_RETURNS]
    if not faults and not strays:
        await note_steps(bench, standing, plan)  # or it would be shown for review with none
        await _settle(bench, standing, run, "reviewing", rounds=await _rounds_with(bench, standing, plan))
    elif not plan.files and await _is_on_disk(bench, standing, plan):
        problem = Problem(
            f"{plan.folder} is written, but git ignores it, so roost can't see the plan.",
            "Take it out of the ignore rules, then retry.",
        )
        await _settle(bench, standing, run, strays=strays, problem=problem)
    elif not strays and (theirs := [each for each in faults if not each.path.startswith(plan.folder)]):
        problem = Problem(
            f"The plan changes a spec that is broken. {openspec.faults_in_words(theirs)}",
            f"{theirs[0].hint} Do that in its worktree, then retry.",
        )
        await _settle(bench, standing, run, problem=problem)
    elif may_return and not _may_be_the_users(bench, standing, strays):
        order = Order(wording.to_mend(proposal, faults, strays), changes_agent=False)
        await _settle(bench, standing, run, strays=strays, order=order)
    else:
        await _settle(bench, standing, run, strays=strays, problem=_unmended(faults, strays))


async def _judge_work(bench: Workbench, standing: Standing, run: Passage) -> None:
    plan = await plan_now(bench, standing.proposal)
    await note_steps(bench, standing, plan)
    if not (left := open_steps(plan)):
        await complete(bench, standing, run.number)
        return
    said = next(iter(_said(bench.read, standing)), "")
    last_paragraph = said.rpartition("\n\n")[2]
    last_words = f" It said: {title_from(last_paragraph)}" if said else ""
    problem = Problem(f"Its agent ended its turn with {left}.{last_words}", RETRY)
    await _settle(bench, standing, run, problem=problem)


def _may_be_the_users(bench: Workbench, standing: Standing, strays: list[str]) -> bool:
    """Their own edits, or ones that they asked for. No agent is told to take those back."""
    attempt = standing.proposal.attempt
    is_new = attempt.suspects is not None and not set(strays) <= set(attempt.suspects)
    return bool(strays) and (is_new or attempt.brief is None or has_company(bench, standing))


def _said(db: Queries, standing: Standing) -> list[str]:
    """Since the last turn that was judged, the latest first."""
    passages = db.passages.last_of_kind(standing.session.id, "agent", _LAST_MESSAGES)
    parts = (each.part for each in passages if each.number > standing.proposal.attempt.last_run)
    return [part.text.strip() for part in parts if isinstance(part, Words) and part.text.strip()]


def _unmended(faults: list[openspec.Fault], strays: list[str]) -> Problem:
    if not strays:
        return Problem(f"The plan is not valid. {openspec.faults_in_words(faults)}", RETRY)
    return Problem(
        f"No code may change before the plan is approved, and {counted(len(strays), 'file')} did: "
        f"{listed(strays)}.",
        "Retry to have the agent take that back, or retry and keep it (--force).",
    )


async def _rounds_with(bench: Workbench, standing: Standing, plan: Plan) -> tuple[Round, ...]:
    """An answer to a mere question makes no round."""
    proposal, rounds = standing.proposal, standing.proposal.rounds
    if rounds and proposal.attempt.brief is None:
        last = await plan_at(bench, proposal, checkpoint_of(bench.read, proposal, rounds[-1].checkpoint))
        if last.files == plan.files:
            return rounds
    return (*rounds, Round(plan.checkpoint.number, bench.now()))


async def _is_on_disk(bench: Workbench, standing: Standing, plan: Plan) -> bool:
    worktree = bench.read.worktrees.get(id=standing.session.worktree_id)
    if not is_at_hand(bench, worktree):  # its next workspace will have only what a checkpoint holds
        return False
    paths = await bench.place_for(worktree).steward.paths_under(os.path.join(worktree.path, plan.folder))
    return "proposal.md" in paths


async def _settle(
    bench: Workbench,
    standing: Standing,
    run: Passage | None,
    stage: ProposalStage | None = None,
    *,
    problem: Problem | None = None,
    order: Order | None = None,
    strays: list[str] | None = None,
    **outcome: object,
) -> None:
    """Stores the verdict together with the mark that this turn has one."""
    session, proposal, was = standing.session, standing.proposal, standing.proposal.attempt
    judged, returns = run.number if run else was.last_run, was.returns + bool(order)
    attempt = replace(was, last_run=judged, message=None, order=order, returns=returns, is_unverified=False)
    async with bench.store.write() as db:
        if standing_of(db, session.id).is_busy:
            return  # the user has sent it on, so the files may be half written
        caught = tuple(sorted({*proposal.caught, *(strays or ())}))
        db.proposals.change(proposal, attempt=attempt, caught=caught, **outcome)
        if strays:
            announce(db, bench.now(), "roost", "proposal.caught", session, files=strays[:100])
            add_notice(db, bench.now(), session, f"Changed before the plan was approved: {listed(strays)}.")
        if order:
            announce(db, bench.now(), "roost", "proposal.sent_back", session, text=order.text)
        move_to(db, bench.now(), "roost", session.id, stage or standing.progress.stage, problem)
