import {
  Bot,
  Check,
  CircleDashed,
  CircleHelp,
  Clock,
  GitPullRequest,
  History,
  type LucideIcon,
  Pencil,
  RotateCcw,
  Send,
  Trash2,
  User,
} from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { type Comment, editComment, moveComments } from "@/api/generated";
import { refresh } from "@/api/live";
import { useStanding } from "@/api/me";
import { useRights } from "@/features/people/rights";
import { useStored } from "@/lib/stored";
import { useAct } from "@/lib/useAct";
import { Badge, type Tone } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { ExternalLink } from "@/ui/ExternalLink";
import { Markdown } from "@/ui/Markdown";
import { Menu } from "@/ui/Menu";
import { Ago } from "@/ui/Time";
import styles from "./Comments.module.css";
import { Composer } from "./Composer";
import { textKey } from "./drafts";
import { linesNamed } from "./placing";

const MOST_QUOTED = 6;
const ORIGINS: Record<Comment["origin"], LucideIcon> = {
  user: User,
  agent: Bot,
  pull_request: GitPullRequest,
};

function standingOf({ state, delivery }: Comment): [Tone, LucideIcon, string] {
  if (state === "draft") return ["neutral", CircleDashed, "Draft"];
  if (state === "pending") return ["working", Clock, "Pending"];
  if (state !== "sent") return ["good", Check, "Resolved"];
  if (delivery === "unconfirmed") return ["bad", CircleHelp, "Unconfirmed"];
  return ["neutral", Send, delivery === "queued" ? "Queued" : "Sent"];
}

type Props = {
  comment: Comment;
  /** It is not under its lines, so it quotes them. */
  isApart?: boolean;
  /** Where it is, for a list. */
  place?: ReactNode;
};

export function CommentCard({ comment, isApart, place }: Props) {
  const { number, state, origin, text, quote } = comment;
  const [edited, setEdited] = useStored<string | null>(textKey(`edit.${number}`), null);
  const isEditingHere = useRef(false);
  const [showsResolved, setShowsResolved] = useState(false);
  const move = useAct((step: Parameters<typeof moveComments>[0]) =>
    moveComments(step, { comments: [number] }),
  );
  const [tone, icon, word] = standingOf(comment);
  const Origin = ORIGINS[origin];
  const { steers } = useRights();
  const { me } = useStanding();
  const canMove = steers || (origin === "user" && comment.author === me?.name);
  const canEdit = canMove && origin !== "pull_request" && (state === "draft" || state === "pending");
  const hasRange = comment.line !== null && (isApart || comment.line !== comment.end_line);

  function edit() {
    isEditingHere.current = true;
    setEdited(text);
  }

  async function save() {
    await editComment(number, { text: edited ?? text });
    await refresh();
    setEdited(null);
  }

  async function remove() {
    const question = { title: "Delete this comment?", body: text, action: "Delete", danger: true };
    if (await confirm(question)) move.run("remove");
  }

  return (
    <article aria-label={`Comment ${number}`} className={styles.card} data-state={state}>
      {place}
      <header className={styles.byline}>
        <Origin />
        <b className="truncate">
          <ExternalLink href={comment.url}>{comment.author}</ExternalLink>
        </b>
        <span className={styles.when}>
          {hasRange && !place && `${linesNamed(comment)} · `}
          <Ago short at={comment.created_at} />
        </span>
        {comment.outdated && <Badge icon={History}>Outdated</Badge>}
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
        {canMove && (state === "pending" || state === "sent") && (
          <IconButton small label="Resolve" icon={Check} onClick={() => move.run("resolve")} />
        )}
        {canMove && (
          <Menu
            label={`More about comment ${number}`}
            entries={[
              canEdit && { label: "Edit", icon: Pencil, run: edit },
              (state === "sent" || state === "resolved") && {
                label: "Reopen",
                icon: RotateCcw,
                run: () => move.run("reopen"),
              },
              { label: "Delete", icon: Trash2, danger: true, run: remove },
            ]}
          />
        )}
      </header>
      {state === "resolved" && !showsResolved ? (
        <button
          type="button"
          className={styles.folded}
          aria-expanded={false}
          onClick={() => setShowsResolved(true)}
        >
          {text}
        </button>
      ) : (
        <>
          {isApart && quote.length > 0 && (
            <pre className={styles.quote}>
              {quote.length > MOST_QUOTED && "…\n"}
              {quote
                .slice(-MOST_QUOTED)
                .map((line) => line.slice(0, 300))
                .join("\n")}
            </pre>
          )}
          {edited !== null && canEdit ? (
            <Composer
              label={`Text of comment ${number}`}
              text={edited}
              onChange={setEdited}
              action="Save"
              onSubmit={save}
              onCancel={() => setEdited(null)}
              takesFocus={() => isEditingHere.current}
            />
          ) : (
            <Markdown text={text} className={styles.text} />
          )}
        </>
      )}
      {edited !== null && edited !== text && !canEdit && (
        <Composer
          label={`Your unsaved edit of comment ${number}`}
          text={edited}
          onChange={setEdited}
          action="Reopen with it"
          onSubmit={() => moveComments("reopen", { comments: [number] }).then(save)}
          onCancel={() => setEdited(null)}
        >
          <span className="muted">This edit was not sent.</span>
        </Composer>
      )}
      {canMove && state === "draft" && edited === null && (
        <div className={styles.verdict}>
          <Button small icon={Check} busy={move.busy} onClick={() => move.run("accept")}>
            Accept
          </Button>
          <Button small variant="ghost" onClick={remove}>
            Drop
          </Button>
        </div>
      )}
    </article>
  );
}
