import { homedir } from "node:os";
import { commands, env, workspace } from "vscode";

/** All have the scope `machine`, so a folder that an agent has written to can't set them. */
function settings() {
  return workspace.getConfiguration("roost");
}

/** A remote window keeps a machine's settings on its Remote tab, and finds none on the usual one. */
export async function openSettings(): Promise<void> {
  const command = `workbench.action.${env.remoteName ? "openRemoteSettings" : "openSettings"}`;
  await commands.executeCommand(command, { query: "@ext:roost.roost" });
}

export function pathSetting(name: "path" | "home"): string {
  return settings()
    .get(name, "")
    .replace(/^~(?=\/)/, homedir);
}

export function milliseconds(name: "retrySeconds" | "refreshSeconds" | "timeoutSeconds"): number {
  return Math.round(Math.max(settings().get(name, 0), 0.1) * 1000);
}
