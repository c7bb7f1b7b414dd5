import { Pencil } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { editSession, type Session } from "@/api/generated";
import { refresh } from "@/api/live";
import { useRights } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { useStored } from "@/lib/stored";
import { isComposing } from "@/lib/typing";
import { useAct } from "@/lib/useAct";
import styles from "./SessionHeader.module.css";

/** A field that looks like a heading. What is typed there stays until it is saved, also through a reload. */
export function Title({ session }: { session: Session }) {
  const [draft, setDraft] = useStored<string | null>(`draft.title.${session.id}`, null);
  const field = useRef<HTMLInputElement>(null);
  const rename = useAct(async (title: string) => {
    await editSession(session.id, { title });
    await refresh();
    setDraft((now) => (now === title ? null : now));
  });
  const { steers } = useRights();
  useActions("Session", [
    steers && { label: "Rename", icon: Pencil, keys: "F2", run: () => field.current?.select() },
  ]);

  return (
    <>
      <h2 className="visually-hidden">{session.title}</h2>
      <input
        ref={field}
        aria-label="Session title"
        title={session.title}
        readOnly={!steers}
        autoComplete="off"
        className={styles.title}
        value={draft ?? session.title}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={() => (draft?.trim() && draft !== session.title ? rename.run(draft) : setDraft(null))}
        onKeyDown={(event) => {
          const { key, currentTarget } = event;
          if (isComposing(event)) return;
          if (key === "Escape") flushSync(() => setDraft(null));
          if (key === "Escape" || key === "Enter") currentTarget.blur();
        }}
      />
    </>
  );
}
