// What the plugin does alike in both versions.

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { beside, launch, takeOrders, tell } from "./holder.js";
import { usageFile } from "./usage.js";

const TIME_FOR_A_RECEIPT = 30_000;
const TIME_TO_APPROVE_BY_ITSELF = 10_000;
const TIME_TO_WAKE = 2_000;

// opencode loads a plugin anew when its settings change, and once more for every other folder.
const shared = (globalThis[Symbol.for("roost")] ??= {
  conversation: launch.conversation,
  subagents: new Map(),
  busy: new Set(),
  settled: new Set(),
});

export const conversation = () => shared.conversation;

/** False in an opencode that this one started, and for a folder that isn't the launch's. */
export function isOurs(folder) {
  shared.folder ??= folder;
  return shared.folder === folder && claim();
}

function claim() {
  try {
    writeFileSync(beside("owner"), String(process.pid), { flag: "wx" });
  } catch {
    // It has been claimed, perhaps by this process.
  }
  return readFileSync(beside("owner"), "utf8") === String(process.pid);
}

/** `driver` has the version's own way to `prepare`, to find a `parentOf`, and to obey each kind of order. */
export async function begin(driver) {
  const isFirst = !shared.driver;
  shared.driver = driver;
  if (!isFirst) return;
  tell("Loaded", { usage: usageFile });
  try {
    await driver.prepare?.();
    if (launch.prompt) await obey({ kind: "message", text: launch.prompt });
    else if (!launch.is_prompted) tell("Ready");
  } catch (error) {
    tell("Failed", { error: String(error?.message ?? error) });
  }
  await takeOrders(Object.keys(driver.orders), obey);
}

async function obey(order) {
  const heard = new Promise((resolve) => (shared.onHeard = resolve));
  await shared.driver.orders[order.kind](order);
  if (order.kind === "message") await Promise.race([heard, pause(TIME_FOR_A_RECEIPT, null, { ref: false })]);
}

export function created(session, parent) {
  shared.subagents.set(session, Boolean(parent));
}

export async function isSubagent(session) {
  if (!shared.subagents.has(session)) created(session, await shared.driver.parentOf(session));
  return shared.subagents.get(session);
}

export function heard(session, text) {
  shared.conversation = session;
  tell("Message", { session, prompt: text });
  shared.onHeard?.();
}

export function working(session) {
  if (!shared.busy.has(session)) tell("Busy", { session });
  shared.busy.add(session);
}

export function rested(session, outcome) {
  if (!shared.busy.delete(session) && !outcome.error) return;
  const say = () => shared.busy.has(session) || tell("Idle", { session, ...outcome });
  // The end of background work wakes the agent, so its turn would read as ended for a moment.
  if (session === shared.conversation || shared.busy.has(shared.conversation)) say();
  else setTimeout(say, TIME_TO_WAKE).unref();
}

export function permissionAsked(session, id, tool, subjects, always) {
  const request = { session, id, tool_name: tool, subject: subjects.join(", "), always };
  const ask = () => shared.settled.has(id) || tell("Permission", request);
  // Under --auto it asks too, and answers at once, unless the user has switched that off since.
  if (launch.approves_by_itself) setTimeout(ask, TIME_TO_APPROVE_BY_ITSELF).unref();
  else ask();
}

export function settled(id) {
  shared.settled.add(id);
  tell("Settled", { id });
}
