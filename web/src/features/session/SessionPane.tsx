import { CatchBoundary, Link, Navigate, useNavigate } from "@tanstack/react-router";
import { lazy, Suspense, useState } from "react";
import type { SessionDetail } from "@/api/generated";
import { useSession } from "@/api/session";
import { QueuedNotice } from "@/features/autopilot/Queued";
import { ConversationTab } from "@/features/conversation/ConversationTab";
import { DetailsTab } from "@/features/details/DetailsTab";
import { RightsTo } from "@/features/people/rights";
import { ReportTab } from "@/features/report/ReportTab";
import { useActions } from "@/lib/actions";
import { SESSION_TABS, type SessionTab, toSession } from "@/lib/address";
import { worded } from "@/lib/format";
import { usePageTitle } from "@/lib/pageTitle";
import { Fault, Loaded, Skeleton } from "@/ui/States";
import { SessionHeader } from "./SessionHeader";
import styles from "./SessionPane.module.css";

const VIEWS = {
  proposal: lazy(async () => ({ default: (await import("@/features/proposal/ProposalTab")).ProposalTab })),
  conversation: ConversationTab,
  terminal: lazy(async () => ({ default: (await import("@/features/terminal/TerminalTab")).TerminalTab })),
  change: lazy(async () => ({ default: (await import("@/features/change/ChangeTab")).ChangeTab })),
  report: ReportTab,
  details: DetailsTab,
  services: lazy(async () => ({ default: (await import("@/features/services/ServicesTab")).ServicesTab })),
};

/** `reference` is whatever names a session: its id, its number or its task's key. */
export function SessionPane({ reference, tab }: { reference: string; tab?: string }) {
  const query = useSession(reference);
  const asked = SESSION_TABS.find((each) => each === tab);
  // Events name a session by its id.
  if (query.data && query.data.id !== reference)
    return <Navigate {...toSession(query.data.id, asked)} search replace />;
  return (
    <section aria-label="Session" className={styles.pane}>
      <Loaded query={query} label="the session">
        {(session) => (
          <RightsTo subject={session}>
            <OpenSession session={session} asked={asked} />
          </RightsTo>
        )}
      </Loaded>
    </section>
  );
}

function suitingTab(session: SessionDetail): SessionTab {
  if (session.proposal) return "proposal";
  if (session.stage === "finished" && session.report) return "report";
  return session.harness ? "conversation" : "terminal";
}

/** A narrow pane may not have room for every tab. */
function reveal(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.parentElement.offsetLeft - tab.offsetWidth });
}

function OpenSession({ session, asked }: { session: SessionDetail; asked?: SessionTab }) {
  // Chosen once: a hand-back must not take the conversation from one who is reading it.
  const [suiting] = useState(() => suitingTab(session));
  const tabs = SESSION_TABS.filter((each) => each !== "proposal" || session.proposal);
  const tab = tabs.find((each) => each === asked) ?? suiting;
  const View = VIEWS[tab];
  usePageTitle(session.title, 1);
  const navigate = useNavigate();
  useActions(
    "Session",
    tabs.map((each, place) => ({
      label: `Show its ${each}`,
      keys: String(place + 1),
      run: () => navigate(toSession(session.id, each)),
    })),
  );
  return (
    <>
      <SessionHeader session={session} tab={tab} />
      <nav aria-label="Session tabs" className={styles.tabs}>
        {tabs.map((each) => (
          <Link
            key={each}
            {...toSession(session.id, each)}
            data-current={each === tab}
            ref={each === tab ? reveal : undefined}
          >
            {worded(each)}
          </Link>
        ))}
      </nav>
      {session.queued && <QueuedNotice session={session} />}
      <div className={styles.view}>
        <CatchBoundary getResetKey={() => tab} errorComponent={Fault}>
          <Suspense fallback={<Skeleton label={`the ${tab}`} />}>
            <View session={session} />
          </Suspense>
        </CatchBoundary>
      </div>
    </>
  );
}
