import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { useSearch } from "@/api/generated";
import { useRights } from "@/features/people/rights";
import { useParam } from "@/lib/address";
import { worded } from "@/lib/format";
import { Dialog } from "@/ui/Dialog";
import { Finder } from "@/ui/Finder";
import { Quotation } from "@/ui/Quotation";
import { ErrorNotice } from "@/ui/States";

/** The browser's own search sees only the few rows that are on the page. */
export function FindDialog({ session, onClose }: { session: string; onClose: () => void }) {
  const [text, setText] = useState("");
  const [, mark] = useParam("part");
  const { speaker } = useRights();
  const enabled = Boolean(text.trim());
  const hits = useSearch(
    { text, session },
    { query: { enabled, gcTime: 0, placeholderData: keepPreviousData } },
  );
  const choices = ((enabled && hits.data) || []).map(({ part, kind, at, excerpt }) => ({
    key: String(part),
    content: <Quotation text={excerpt} source={kind === "user" ? speaker : worded(kind)} at={at} />,
    pick() {
      mark(String(part), { push: true });
      onClose();
    },
  }));
  return (
    <Dialog open title="Find in this conversation" onClose={onClose}>
      <Finder label="Words to find" text={text} onText={setText} choices={choices}>
        {hits.error ? (
          <ErrorNotice error={hits.error} />
        ) : enabled ? (
          hits.data && "Nothing here has all those words."
        ) : (
          "It looks in messages, commands, their output and diffs."
        )}
      </Finder>
    </Dialog>
  );
}
