// What roost tells the extension about this launch, and the programs through which it answers.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

export const LOOK_AGAIN = 250; // milliseconds

// pi loads its extensions anew on /new, /resume and /reload. This lasts as long as the process.
export const lasting = (globalThis[Symbol.for("roost")] ??= {
  wiring: JSON.parse(readFileSync(takeVariable("ROOST_PI_WIRING"), "utf8")),
  metricsToken: takeVariable("ROOST_PI_METRICS_TOKEN"),
  reports: Promise.resolve(),
  messages: [],
  dollars: {},
});
export const { wiring } = lasting;

// The commands that the agent runs have no use for it.
function takeVariable(name) {
  const value = process.env[name];
  delete process.env[name];
  return value;
}

export function start([program, ...rest], stdout, input) {
  const child = spawn(program, rest, { stdio: ["pipe", stdout, "ignore"] });
  child.stdin.on("error", () => {}); // the child's own events tell of a failure
  child.stdin.write(input);
  return child;
}

export function textOf(message) {
  const content = message?.content ?? "";
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
