/** Finding the `roost` command, and running it. It is never run through a shell. */
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { ServerStatus } from "@/api/generated";
import { NotInstalled, Refusal } from "./refusal";
import { milliseconds, pathSetting } from "./settings";

export type Cli = { program: string; leading: string[]; variables: Record<string, string> };

type Installer = { command: [string, ...string[]]; variables: Record<string, string> };

/** What `roost connect vscode` has added to the package. One that was installed by hand has none. */
function installer(): Installer | undefined {
  const file = join(__dirname, "installer.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

function candidates(): [string, ...string[]][] {
  const chosen = pathSetting("path");
  if (isAbsolute(chosen)) return [[chosen]];
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local/bin")];
  const onPath = folders.filter(isAbsolute).map((folder): [string] => [join(folder, chosen || "roost")]);
  const own = chosen ? undefined : installer()?.command;
  return own ? [own, ...onPath] : onPath;
}

export function findCli(): Cli {
  const found = candidates().find(([program]) => existsSync(program));
  if (!found) {
    const chosen = pathSetting("path");
    throw new NotInstalled(
      chosen ? `The setting roost.path names no program: ${chosen}.` : "roost isn't installed here.",
      'Run "roost connect vscode" on the machine that this window works on, or set roost.path.',
    );
  }
  const [program, ...leading] = found;
  const home = pathSetting("home") || process.env.ROOST_HOME || installer()?.variables.ROOST_HOME;
  return { program, leading, variables: home ? { ROOST_HOME: home } : {} };
}

/** A server that is started from here would keep the editor's own variables for life. */
function usersEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(VSCODE|ELECTRON)_/.test(name)),
  );
}

function run({ program, leading, variables }: Cli, ...words: string[]): Promise<string> {
  const env = { ...usersEnvironment(), ...variables };
  const options = { env, cwd: "/", timeout: milliseconds("timeoutSeconds") };
  return new Promise<string>((resolve, reject) => {
    execFile(program, [...leading, ...words, "--json"], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const [, message, hint] = /^error: (.*)\nhint: (.*)/m.exec(stderr) ?? [];
      const cause = error.killed ? "it took too long" : stderr.trim().split("\n").at(-1) || error.code;
      reject(new Refusal(message ?? `${program} failed: ${cause}.`, hint ?? 'Run "roost doctor".'));
    });
  });
}

/** The name of the project that a remote server has, or now clones, from the origin of this folder. */
export async function projectOf(folder: string): Promise<string> {
  return JSON.parse(await run(findCli(), "adopt", folder)).name;
}

/** `status` never starts the server. `start` also replaces one that is older than the command. */
export async function askAboutServer(verb: "status" | "start"): Promise<ServerStatus> {
  const cli = findCli();
  const printed = await run(cli, "server", verb);
  try {
    const status: ServerStatus = JSON.parse(printed);
    if (status.socket) return status;
  } catch {
    // Not JSON, and so not roost's answer either.
  }
  throw new Refusal(`${cli.program} is not roost, or too old a one.`, "Upgrade it, or set roost.path.");
}
