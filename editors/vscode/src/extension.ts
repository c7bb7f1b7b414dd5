import { commands, type ExtensionContext, workspace } from "vscode";
import type { Api } from "./api";
import { answer } from "./commands/answer";
import { openAway } from "./commands/away";
import { newSession } from "./commands/newSession";
import { stop } from "./commands/stop";
import { attach, resume } from "./commands/terminal";
import { openWeb, review } from "./commands/web";
import { openWorktree } from "./commands/worktree";
import { Connection } from "./connection";
import { complain } from "./messages";
import { openSettings } from "./settings";
import { showStatusBar } from "./statusBar";
import { Row, showTree } from "./tree";

export function activate({ subscriptions }: ExtensionContext): void {
  const connection = new Connection();
  const onServer = (command: (api: Api, row?: Row) => Promise<void>) => async (target: unknown) =>
    command(await connection.api(), target instanceof Row ? target : undefined);
  const all: Record<string, (target: unknown) => Promise<unknown>> = {
    newSession: onServer(newSession),
    attach: onServer(attach),
    resume: onServer(resume),
    answer: onServer(answer),
    review: onServer(review),
    openWorktree: onServer(openWorktree),
    openAway: onServer(openAway),
    stop: onServer(stop),
    openWeb: onServer(openWeb),
    startServer: () => connection.api(),
    openSettings,
    refresh: async () => {
      const state = await connection.look();
      if ("error" in state) throw state.error;
    },
  };
  subscriptions.push(
    connection,
    ...showTree(connection),
    ...showStatusBar(connection),
    ...Object.entries(all).map(([name, run]) =>
      commands.registerCommand(`roost.${name}`, (target) => run(target).then(() => undefined, complain)),
    ),
    connection.onChange(({ name }) => commands.executeCommand("setContext", "roost.state", name)),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("roost") && connection.look()),
  );
  void connection.look();
}
