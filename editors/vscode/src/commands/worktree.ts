import { existsSync } from "node:fs";
import { commands, Uri } from "vscode";
import type { Session } from "@/api/generated";
import type { Api } from "../api";
import { Refusal } from "../refusal";
import type { Row } from "../tree";
import { chooseSession } from "./choose";

export async function openWorktree(api: Api, row?: Row): Promise<void> {
  const { id } = await chooseSession(api, row, "open the worktree of");
  const { worktree, place, path } = await api.get<Session>(`/sessions/${id}`);
  if (api.line.remote)
    throw new Refusal(
      `${worktree} has no folder on this machine: it is on ${api.line.remote}.`,
      `"roost code ${id} --server" runs an editor there, and "roost pull ${id}" fetches its change.`,
    );
  if (place !== "host")
    throw new Refusal(
      `${worktree} is in its ${place}. This editor would run the worktree's own tasks and settings outside it.`,
      `"roost code ${id} --server" runs an editor inside.`,
    );
  if (!existsSync(path))
    throw new Refusal(`The folder of ${worktree} is gone: ${path}.`, "Put it back, or remove the worktree.");
  // In a remote window, VS Code takes a file's URI from here to mean the remote machine.
  await commands.executeCommand("vscode.openFolder", Uri.file(path), { forceNewWindow: true });
}
