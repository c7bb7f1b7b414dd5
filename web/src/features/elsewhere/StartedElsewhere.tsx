import { useNavigate } from "@tanstack/react-router";
import { Import } from "lucide-react";
import { useState } from "react";
import { adoptConversation } from "@/api/generated";
import { useStanding } from "@/api/me";
import { useActions } from "@/lib/actions";
import { toSession, useProject } from "@/lib/address";
import { tellNotices, useAct } from "@/lib/useAct";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Finder } from "@/ui/Finder";
import { ErrorNotice } from "@/ui/States";
import { ConversationLine } from "./ConversationLine";
import { fits, useOutsideConversations } from "./conversations";

const LABEL = "Adopt a session started elsewhere";

export function StartedElsewhere({ className }: { className?: string }) {
  const [isOpen, setOpen] = useState(false);
  const { ownsTheMachine } = useStanding();
  useActions("Board", [ownsTheMachine && { label: `${LABEL}…`, icon: Import, run: () => setOpen(true) }]);
  if (!ownsTheMachine) return null;
  return (
    <>
      <IconButton className={className} label={LABEL} icon={Import} onClick={() => setOpen(true)} />
      {isOpen && <AdoptDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function AdoptDialog({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const navigate = useNavigate();
  const found = useOutsideConversations(useProject());
  const adopt = useAct(
    async (conversation: string) => {
      const { session, notices } = await adoptConversation({ conversation });
      tellNotices(notices);
      onClose();
      await navigate(toSession(session.id));
    },
    { inline: true },
  );
  const choices = (found.data ?? [])
    .filter((each) => fits(each, text))
    .map((each) => ({
      key: each.id,
      pick: () => adopt.busy || adopt.run(each.id),
      content: <ConversationLine found={each} />,
    }));
  const none = text ? "None fits." : "No recent conversation was started outside roost.";
  return (
    <Dialog open title="Started elsewhere" onClose={onClose}>
      <p className="muted" role="status">
        {adopt.busy
          ? "Reading its history…"
          : "Choose one to put it on the board. Nothing starts until you resume it."}
      </p>
      <Finder label="Find a conversation" text={text} onText={setText} choices={choices}>
        {found.isPending ? "Looking…" : none}
      </Finder>
      <ErrorNotice error={adopt.error ?? found.error} />
    </Dialog>
  );
}
