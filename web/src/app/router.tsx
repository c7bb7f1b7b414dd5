import {
  createRootRoute,
  createRoute,
  createRouter,
  Link,
  Outlet,
  redirect,
  retainSearchParams,
  useParams,
} from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { LoginPage } from "@/features/access/LoginPage";
import { AutopilotPage } from "@/features/autopilot/AutopilotPage";
import { BoardPage } from "@/features/board/BoardPage";
import { ComparisonPage } from "@/features/compare/ComparisonPage";
import { ComparisonsPage } from "@/features/compare/ComparisonsPage";
import { DigestPage } from "@/features/digest/DigestPage";
import { InboxPage } from "@/features/inbox/InboxPage";
import { PresetPage } from "@/features/presets/PresetPage";
import { PresetsPage } from "@/features/presets/PresetsPage";
import { SessionPane } from "@/features/session/SessionPane";
import { SettingsPage } from "@/features/settings/SettingsPage";
import { TaskPage } from "@/features/tasks/TaskPage";
import { TasksPage } from "@/features/tasks/TasksPage";
import { UsagePage } from "@/features/usage/UsagePage";
import { WorktreesPage } from "@/features/worktrees/WorktreesPage";
import type { Params } from "@/lib/address";
import { PHONE } from "@/lib/media";
import { buttonClass } from "@/ui/Button";
import { EmptyState, Fault } from "@/ui/States";
import { Shell } from "./Shell";

const root = createRootRoute({
  component: Shell,
  validateSearch: (params): Params => params as Params,
  search: { middlewares: [retainSearchParams<Params>(["project"])] },
});
const getParentRoute = () => root;

function goHome(): never {
  throw redirect({ to: matchMedia(PHONE).matches ? "/inbox" : "/board", search: true, replace: true });
}

/** One route holds both, so that opening a session leaves the board as it is. */
const board = createRoute({
  getParentRoute,
  id: "board",
  search: { middlewares: [retainSearchParams<Params>(["find"])] },
  component: function BoardAndSession() {
    const { id } = useParams({ strict: false });
    return <BoardPage selected={id}>{id && <Outlet />}</BoardPage>;
  },
});

const session = createRoute({
  getParentRoute: () => board,
  path: "/sessions/$id/{-$tab}",
  component: function OpenSession() {
    const { id = "", tab } = useParams({ strict: false });
    return <SessionPane key={id} reference={id} tab={tab} />;
  },
});

const routeTree = root.addChildren([
  createRoute({ getParentRoute, path: "/", beforeLoad: goHome }),
  createRoute({ getParentRoute, path: "/pair", beforeLoad: goHome }),
  createRoute({
    getParentRoute,
    path: "/login/{-$code}",
    component: function OpenLogin() {
      const { code } = useParams({ strict: false });
      return <LoginPage key={code} code={code} />;
    },
  }),
  createRoute({ getParentRoute, path: "/inbox", component: InboxPage }),
  createRoute({ getParentRoute, path: "/digest", component: DigestPage }),
  board.addChildren([createRoute({ getParentRoute: () => board, path: "/board" }), session]),
  createRoute({ getParentRoute, path: "/tasks", component: TasksPage }),
  createRoute({
    getParentRoute,
    path: "/tasks/$key",
    component: function OpenTask() {
      const { key = "" } = useParams({ strict: false });
      return <TaskPage key={key} taskKey={key} />;
    },
  }),
  createRoute({ getParentRoute, path: "/compare", component: ComparisonsPage }),
  createRoute({
    getParentRoute,
    path: "/compare/$reference",
    component: function OpenComparison() {
      const { reference = "" } = useParams({ strict: false });
      return <ComparisonPage key={reference} reference={reference} />;
    },
  }),
  createRoute({ getParentRoute, path: "/autopilot", component: AutopilotPage }),
  createRoute({ getParentRoute, path: "/worktrees", component: WorktreesPage }),
  createRoute({ getParentRoute, path: "/presets", component: PresetsPage }),
  createRoute({
    getParentRoute,
    path: "/presets/$name",
    component: function OpenPreset() {
      return <PresetPage name={useParams({ strict: false }).name ?? ""} />;
    },
  }),
  createRoute({ getParentRoute, path: "/usage", component: UsagePage }),
  createRoute({
    getParentRoute,
    path: "/settings/{-$section}",
    component: function OpenSettings() {
      return <SettingsPage section={useParams({ strict: false }).section} />;
    },
  }),
]);

export const router = createRouter({
  routeTree,
  // The router's own would read a project named 2024 as a number.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch(params: Params) {
    const given = Object.entries(params).filter((entry): entry is [string, string] => entry[1] !== undefined);
    return given.length ? `?${new URLSearchParams(given)}` : "";
  },
  defaultErrorComponent: Fault,
  defaultNotFoundComponent: () => (
    <EmptyState
      icon={Compass}
      title="Nothing has this address"
      action={
        <Link to="/board" className={buttonClass()}>
          Go to the board
        </Link>
      }
    />
  ),
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
