import { SquareTerminal } from "lucide-react";
import { resumeSession, type SessionDetail } from "@/api/generated";
import { InTheCloud } from "@/features/cloud/InTheCloud";
import { placeOf } from "@/features/opening/whereabouts";
import { IfSteering } from "@/features/people/rights";
import { askingToCutOff } from "@/lib/cutOff";
import { tellNotices, useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { EmptyState, ErrorNotice } from "@/ui/States";

/** In place of the TUI of a session that has none. */
export function NoTerminal({ session }: { session: SessionDetail }) {
  const move = useAct(
    async () => {
      const moved = await askingToCutOff((now) =>
        resumeSession(session.id, { chat: false, now, foreground: false }),
      );
      tellNotices(moved?.notices ?? []);
    },
    { inline: true },
  );
  if (session.cloud) return <InTheCloud session={session} cloud={session.cloud} />;
  if (session.outside)
    return (
      <EmptyState icon={SquareTerminal} title={`It runs ${placeOf(session)}`}>
        roost has no terminal of it. A shell in its folder can open here.
      </EmptyState>
    );
  if (session.queued) return <EmptyState icon={SquareTerminal} title="It has not started yet" />;
  if (session.mode !== "chat")
    return <EmptyState icon={SquareTerminal} title={session.ended ? "It never started" : "It is starting"} />;
  return (
    <EmptyState
      icon={SquareTerminal}
      title="This session runs as a conversation"
      action={
        <IfSteering>
          <Button variant="primary" busy={move.busy} onClick={() => move.run()}>
            Move it to a terminal
          </Button>
          <ErrorNotice error={move.error} />
        </IfSteering>
      }
    >
      It can go on in the agent's own TUI, with all that has been said. A shell opens beside it either way.
    </EmptyState>
  );
}
