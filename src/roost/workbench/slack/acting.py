"""Doing what a thread's member has said: in the order written, and once, wherever a crash cuts in."""

from collections.abc import Mapping, Sequence

from roost.model.errors import DiskFull, Invalid, Refusal
from roost.model.intents import Answer
from roost.model.records import Session, User
from roost.model.slack import INTERRUPT, PROJECT, Aside, Mention, Thread, in_order
from roost.model.slack_words import decision_in, split_options, with_context
from roost.model.transcript import Ask
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench, log
from roost.workbench.inbox.answer import answer
from roost.workbench.messages.send import send
from roost.workbench.sessions.interrupt import interrupt
from roost.workbench.slack.starting import projects_to_choose_from, start
from roost.workbench.slack.threads import find_thread, owner_of, session_of


async def act(
    bench: Workbench,
    actor: User,
    thread_id: str,
    ts: str,
    asides: Sequence[Aside] | None,
    environment: Mapping[str, str] | None,
) -> None:
    """On the mention with that ts, if it is the next. `asides` are its context."""
    authorize(actor, "operate", None)
    async with bench.lock(thread_id):
        thread = find_thread(bench, actor, thread_id)
        waiting = bench.read.slack_mentions.unsettled(thread.id)
        if not waiting or (mention := waiting[0]).ts != ts or projects_to_choose_from(bench, thread):
            return
        session, problem = session_of(bench, thread), None
        try:
            if mention.is_press:
                await _press(bench, thread, session, mention, environment)
            elif session and mention.state != "launching":
                await _reply(bench, thread, session, mention, asides, environment)
            elif not session:
                await start(bench, thread, waiting, asides, environment)
        except DiskFull:
            raise
        except Refusal as refusal:
            if bench.closing.is_set():
                raise  # it may only have been cut off, and the next server will try
            problem = bench.masks.of_all.text(f"{refusal.message} {refusal.hint}")
        except Exception:  # tried again for ever, it would hold up all that comes after it
            log.exception("Acting on the Slack message %s", mention.id)
            problem = "roost ran into a fault of its own. The details are in its server's log."
        told = "\n".join(filter(None, (mention.problem, problem))) or None
        async with bench.store.write() as db:
            db.slack_mentions.change(mention, state="refused" if problem else "done", text="", problem=told)
            if not (problem or mention.is_press) and (not session or mention.state == "launching"):
                db.slack_threads.change(thread, read_to=mention.ts)


async def _press(
    bench: Workbench,
    thread: Thread,
    session: Session | None,
    press: Mention,
    environment: Mapping[str, str] | None,
) -> None:
    if press.about == PROJECT:
        return  # the mention before it has used it
    if not session:
        raise Refusal("This thread's session is gone.", hint="Mention me to start another.")
    if press.about == INTERRUPT:
        await interrupt(bench, owner_of(bench, thread), session)
        return
    ask = _ask_of(bench, session, press.about)
    if not ask or ask.state != "open":
        return  # pressed twice, or settled elsewhere, which its message is about to show
    choices = {str(number): Answer(text=choice) for number, choice in enumerate(ask.choices)}
    if not (given := decision_in(press.text) if ask.kind == "permission" else choices.get(press.text)):
        raise Invalid("That button is not one of its answers.", hint="Answer in words.")
    await answer(bench, owner_of(bench, thread), ask.id, None, given, environment)


async def _reply(
    bench: Workbench,
    thread: Thread,
    session: Session,
    mention: Mention,
    asides: Sequence[Aside] | None,
    environment: Mapping[str, str] | None,
) -> None:
    owner, project = owner_of(bench, thread), bench.read.projects.get(id=session.project_id).name
    if not mention.text:
        raise Invalid("There is nothing to pass on.", hint="Say it in the message that mentions me.")
    options, text = split_options(mention.text, at_the_end_too=False)
    if options.pop("project", project).casefold() != project.casefold() or options:
        raise Invalid(
            "That was not passed on: options only start a session, and this thread has one.",
            hint="Say it without them, or start another thread.",
        )
    if not text or await _answers(bench, thread, session, mention, text, environment):
        return

    def settle(db: Queries) -> None:
        db.slack_mentions.change(mention, state="done", text="")
        db.slack_threads.change(thread, read_to=max(thread.read_to, mention.ts, key=in_order))

    heard = {each.ts for each in bench.read.slack_mentions.of(thread.id) if each.state == "done"}
    unread = asides and [a for a in asides if in_order(a.ts) > in_order(thread.read_to) and a.ts not in heard]
    text = with_context(text, unread, thread.user)
    await send(bench, owner, session, text, now=False, environment=environment, with_message=settle)


async def _answers(
    bench: Workbench,
    thread: Thread,
    session: Session,
    mention: Mention,
    text: str,
    environment: Mapping[str, str] | None,
) -> bool:
    """Whether it has settled what the agent asked. If not, it is a follow-up."""
    item = mention.about or (f"{session.id}-w{session.wait.spell}" if session.wait else None)
    ask, shown = _ask_of(bench, session, item), bench.read.slack_posts.find(thread_id=thread.id, key=item)
    # What was written before the question stood in the thread can't be its answer, however late it comes.
    if not (ask and shown and shown.ts and in_order(shown.ts) < in_order(mention.ts)):
        return False
    if not (given := decision_in(text) if ask.kind == "permission" else Answer(text=text)):
        return False
    if ask.state != "open":
        return mention.state == "answering" and (given.decision is not None or ask.answer == text)
    async with bench.store.write(quietly=True) as db:
        db.slack_mentions.change(mention, state="answering", about=item)
    await answer(bench, owner_of(bench, thread), item, None, given, environment)
    return True


def _ask_of(bench: Workbench, session: Session, item: str | None) -> Ask | None:
    passage = bench.read.passages.find(session_id=session.id, key=item)
    return passage.part if passage and isinstance(passage.part, Ask) else None
