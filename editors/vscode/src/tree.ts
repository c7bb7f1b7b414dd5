/** The view of projects and their sessions. */
import {
  type Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
} from "vscode";
import type { Card, ProjectCount } from "@/api/generated";
import { isAnswerable, isAttachable, isAway, isResumable, type Sessions } from "./board";
import type { Connection } from "./connection";
import { inert, joined, nameOf, oneLine } from "./text";

const NEEDS_YOU = "list.warningForeground";

const LOOKS: Record<Card["badge"]["kind"], [icon: string, color?: string]> = {
  starting: ["loading~spin"],
  planning: ["loading~spin"],
  executing: ["loading~spin"],
  checking: ["loading~spin"],
  to_review: ["eye", NEEDS_YOU],
  asking: ["question", NEEDS_YOU],
  held_up: ["debug-pause", NEEDS_YOU],
  waiting: ["comment"],
  complete: ["pass", "testing.iconPassed"],
  failed: ["error", "list.errorForeground"],
  done: ["check"],
  stopped: ["circle-slash"],
  unknown: ["circle-outline"],
  archived: ["archive"],
};

export function iconOf({ badge, item }: Card): ThemeIcon {
  const [icon, color = item ? NEEDS_YOU : undefined] = LOOKS[badge.kind] ?? LOOKS.unknown;
  return new ThemeIcon(icon, color ? new ThemeColor(color) : undefined);
}

export function needYou(count: number): string {
  return `${count} ${count === 1 ? "needs" : "need"} you`;
}

/** A command that is chosen on a row gets the row. */
export class Row extends TreeItem {
  project?: string;
  card?: Card;
  children: Row[] = [];
}

function sessionRow(card: Card): Row {
  const row = new Row(nameOf(card));
  const { badge, line, item } = card;
  row.id = `session ${card.id}`;
  row.project = card.project;
  row.card = card;
  row.iconPath = iconOf(card);
  row.description = joined(badge.label, item?.reason || line);
  // A string, since a MarkdownString would be markup.
  row.tooltip = inert(
    [
      nameOf(card),
      joined(badge.label, card.task, card.agent ?? card.harness, card.worktree),
      item?.reason || line || card.cloud?.account,
      card.cloud?.url,
    ]
      .filter(Boolean)
      .join("\n"),
  );
  row.accessibilityInformation = { label: joined(nameOf(card), badge.label) };
  row.contextValue = joined(
    "session",
    card.live && "live",
    isAnswerable(item) && "answerable",
    isAttachable(card) && "attachable",
    isResumable(card) && "resumable",
    isAway(card) && "away",
  );
  return row;
}

function projectRow({ name, sessions }: ProjectCount, cards: Card[]): Row {
  const row = new Row(oneLine(name), TreeItemCollapsibleState[cards.length ? "Expanded" : "None"]);
  const needing = cards.filter(({ item }) => item).length;
  row.id = `project ${name}`;
  row.project = name;
  row.contextValue = "project";
  row.iconPath = new ThemeIcon("repo");
  row.description = needing ? needYou(needing) : sessions ? undefined : "No sessions";
  row.tooltip = oneLine(name);
  row.children = cards.map(sessionRow);
  if (sessions > cards.length) {
    const more = new Row(`${sessions - cards.length} more on the web`);
    more.command = { command: "roost.openWeb", title: "Open on the Web" };
    row.children.push(more);
  }
  return row;
}

function rowsOf({ overview, cards }: Sessions): Row[] {
  if (!cards.length) return []; // which shows the view's welcome
  const needs = ({ children }: Row) => Number(Boolean(children[0]?.card?.item));
  const rows = overview.projects.map((project) =>
    projectRow(
      project,
      cards.filter((card) => card.project === project.name),
    ),
  );
  return rows.sort((one, other) => needs(other) - needs(one));
}

function lookOf(rows: Row[]): string {
  return JSON.stringify(rows, (key, value) => (key === "card" ? undefined : value));
}

function renewCards(shown: Row[], alike: Row[]): void {
  shown.forEach((row, index) => {
    row.card = alike[index]?.card;
    renewCards(row.children, alike[index]?.children ?? []);
  });
}

export function showTree(connection: Connection): Disposable[] {
  let rows: Row[] = [];
  const changed = new EventEmitter<void>();
  const view = window.createTreeView<Row>("roost.sessions", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => row?.children ?? rows,
    },
  });
  const following = connection.onChange((state) => {
    const count = state.name === "connected" ? state.overview.needs_you : 0;
    view.badge = { value: count, tooltip: count ? needYou(count) : "" };
    const next = state.name === "connected" ? rowsOf(state) : [];
    // Drawing again closes a tooltip, and a click in that moment reaches its command without the row.
    if (lookOf(next) === lookOf(rows)) return renewCards(rows, next);
    rows = next;
    changed.fire();
  });
  return [view, changed, following];
}
