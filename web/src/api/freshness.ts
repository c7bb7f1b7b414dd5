import type { Query } from "@tanstack/react-query";
import type { Event } from "./generated";

type Freshness = {
  /** Which events outdate the query, where its path doesn't say. */
  follows?: (event: Event) => boolean;
  /** Beside those that it follows, a change with no event outdates it, such as a setting's. */
  eventless?: boolean;
  /** Milliseconds for which events gather before it is fetched again, if it is costly and they are many. */
  delay?: number;
  /** Nothing outdates it: it is named by its content, or the view fetches it again itself. */
  fixed?: boolean;
};

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: Freshness;
  }
}

export const FIXED = { meta: { fixed: true } } as const;

/** What belongs to no project, and so has no events. */
const OF_THE_SERVER =
  /^\/api\/v1\/(account|agents|settings|skills|devices|phrases|quick-requests|favorites|ideas|presets|preset-sources|vaults|push|slack|server|me|people|invitations|organizations)\b/;
/** What asks other programs, which is too slow to repeat after every change. */
const ASKED_ONCE = /^\/api\/v1\/(harnesses|models|doctor)\b/;
const OF_ONE = /^\/api\/v1\/(sessions|worktrees)\/([^/]+)/;

/** A member's events name its parent, and those of a session name the member whose checks they tell of. */
function isAbout({ worktree_id, data }: Event, worktreeId: string | undefined): boolean {
  return [worktree_id, data.parent, data.member].includes(worktreeId);
}

/** Whether these commits may have changed a query's answer. `null` stands for one without events. */
export function isOutdated(query: Query, changes: (Event | null)[]): boolean {
  const path = query.queryKey.find((part) => typeof part === "string" && part.startsWith("/")) as
    | string
    | undefined;
  const { follows, eventless, fixed } = query.meta ?? {};
  if (fixed || ASKED_ONCE.test(path ?? "")) return false;
  if (follows) return changes.some((event) => (event ? follows(event) : eventless));
  if (OF_THE_SERVER.test(path ?? "")) return changes.includes(null);
  const [, kind, id] = OF_ONE.exec(path ?? "") ?? [];
  return changes.some((event) => {
    if (!event) return false;
    if (kind === "sessions") return !event.session_id || event.session_id === id;
    if (kind === "worktrees")
      return !event.worktree_id || isAbout(event, id) || event.type.startsWith("conflict.");
    return true;
  });
}
