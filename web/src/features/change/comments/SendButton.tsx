import { Send } from "lucide-react";
import { type Comment, type SessionDetail, sendComments } from "@/api/generated";
import { useRights } from "@/features/people/rights";
import { counted } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { toast } from "@/ui/toast";

type Props = { session: SessionDetail; comments: Comment[]; short?: boolean };

/** Sends them as one message. An agent that has ended is resumed with it. */
export function SendButton({ session, comments, short }: Props) {
  const isAuthor = (session.harness || session.outside) && !session.reviews;
  const send = useAct(async () => {
    const numbers = comments.map(({ number }) => number);
    const sent = await sendComments(isAuthor ? session.id : session.worktree_id, { comments: numbers });
    toast(`Sent ${counted(sent.comments.length, "comment")} to the agent`, {
      detail: sent.notices.join(" "),
    });
  });
  if (!useRights().steers || !comments.length) return null;
  const label = `Send ${counted(comments.length, "comment")}`;
  return (
    <Button
      variant="primary"
      small={!short}
      icon={Send}
      aria-label={label}
      title={`${label} to the agent`}
      busy={send.busy}
      onClick={() => send.run()}
    >
      {short ? `Send ${comments.length}` : label}
    </Button>
  );
}
