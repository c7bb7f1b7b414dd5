import { createContext, type ReactNode, use, useMemo } from "react";
import type { Person } from "@/api/generated";
import { useStanding } from "@/api/me";

type Owned = { owner: Person; steerers?: Person[] };

type Rights = {
  /** Its agent: messages, answers, its terminal, stopping it. */
  steers: boolean;
  /** Its worktree too: shells, Services, checks, landing. */
  owns: boolean;
  /** Who writes to its agent. A transcript doesn't tell several people apart. */
  speaker: string;
};

/** Outside a session, as in the inbox, all that is shown is the user's own. */
const RightsHere = createContext<Rights>({ steers: true, owns: true, speaker: "You" });

/** What has no owner, such as a task that nobody has taken, is anybody's. */
export function useRightsTo(subject: Owned | null | undefined): Rights {
  const { me } = useStanding();
  const { owner, steerers = [] } = subject ?? {};
  const owns = !me || !owner || me.id === owner.id;
  const steers = owns || steerers.some(({ id }) => id === me.id);
  const speaker = steerers.length ? "User" : owns ? "You" : owner.name;
  return useMemo(() => ({ steers, owns, speaker }), [steers, owns, speaker]);
}

/** What is inside offers only what the user may do to this session, worktree, task or comparison. */
export function RightsTo({ subject, children }: { subject: Owned | null; children: ReactNode }) {
  return <RightsHere value={useRightsTo(subject)}>{children}</RightsHere>;
}

export function useRights(): Rights {
  return use(RightsHere);
}

export function IfSteering({ children }: { children: ReactNode }) {
  return useRights().steers && children;
}

export function IfOwning({ children }: { children: ReactNode }) {
  return useRights().owns && children;
}

/** " · ada", for what is somebody else's. */
export function Whose({ owner }: Owned) {
  return !useRights().owns && ` · ${owner.name}`;
}

/** For what changes a setting of the whole server. */
export function IfOperator({ children }: { children: ReactNode }) {
  return useStanding().isOperator && children;
}
