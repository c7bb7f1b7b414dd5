import { useEffect, useState } from "react";
import { getStreamScreenUrl, type SessionDetail } from "@/api/generated";
import { connection } from "@/api/live";
import { textAsItComes } from "@/api/request";
import { Scroller } from "@/ui/Page";
import { ErrorNotice } from "@/ui/States";
import styles from "./Terminal.module.css";

/** The screen as text, for one who may not type. Watching resizes nothing. */
export function WatchedScreen({ session: { id, owner, process } }: { session: SessionDetail }) {
  const [screen, setScreen] = useState("");
  const [error, setError] = useState<unknown>();
  const isOffline = connection.use() === "offline";
  useEffect(() => {
    if (isOffline || !process) return;
    const leaving = new AbortController();
    async function watch() {
      let unread = "";
      for await (const piece of textAsItComes(getStreamScreenUrl(id), leaving.signal)) {
        const messages = (unread + piece).split("\n\n");
        unread = messages.pop() ?? "";
        const last = messages.findLast((each) => each.startsWith("data: "));
        if (last) setScreen(JSON.parse(last.slice("data: ".length)).text);
        setError(undefined);
      }
    }
    watch().catch((failure) => leaving.signal.aborted || setError(failure));
    return () => leaving.abort();
  }, [id, process, isOffline]);
  return (
    <Scroller label="Terminal screen">
      <p className="muted">You are watching. {owner.name} can share control.</p>
      <ErrorNotice error={error} />
      <pre className={styles.watched}>{screen}</pre>
    </Scroller>
  );
}
