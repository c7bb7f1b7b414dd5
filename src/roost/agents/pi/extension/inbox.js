// How messages and interrupts reach pi in a terminal.

import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { LOOK_AGAIN, lasting, wiring } from "./launch.js";

const LONGEST_TEMPORARY_FOLDER = 70; // bytes; a socket's whole path may have about 100
const ESCAPE = "\x1b";

export function takeMessages(pi) {
  let isRunning = false;
  let showsDialog = false;
  let retry;

  function interrupt(ctx) {
    if (ctx.isIdle()) return;
    ctx.abort();
    // The turn can't end while an extension waits for its dialog, and pi has no call that closes one.
    if (showsDialog) process.stdin.emit("data", ESCAPE);
  }

  function handOver(ctx) {
    clearTimeout(retry);
    if (!isRunning && !ctx.isIdle()) {
      // It is compacting, and would drop a message.
      retry = setTimeout(handOver, LOOK_AGAIN, ctx);
      return;
    }
    for (const { text, now } of lasting.messages.splice(0)) {
      pi.sendUserMessage(text, { deliverAs: now ? "steer" : "followUp" });
    }
  }

  // pi reads a leading / or @ of an argument as a command or a file. So it gets a stand-in, which
  // also tells when it is ready for the real one.
  pi.on("input", ({ text }) => {
    if (text !== wiring.stand_in || !wiring.prompt) return;
    const { prompt } = wiring;
    wiring.prompt = null;
    setImmediate(() => pi.sendUserMessage(prompt, { deliverAs: "followUp" }));
    return { action: "handled" };
  });
  pi.on("agent_start", () => void (isRunning = true));
  pi.on("agent_end", () => void (isRunning = false));
  pi.on("ui_prompt_start", () => void (showsDialog = true));
  pi.on("ui_prompt_end", () => void (showsDialog = false));
  pi.on("resources_discover", (_, ctx) => {
    lasting.onInterrupt = () => interrupt(ctx);
    lasting.onMessage = () => handOver(ctx);
    retry = setTimeout(lasting.onMessage);
  });
  pi.on("session_shutdown", () => {
    clearTimeout(retry);
    lasting.onMessage = lasting.onInterrupt = undefined;
  });
}

// Resolves to the path of a socket that takes a line of JSON for each message or interrupt, or to null.
export async function openInbox() {
  const server = createServer((connection) => {
    connection.on("error", () => {});
    createInterface({ input: connection })
      .on("error", () => {})
      .on("line", (line) => {
        let message;
        try {
          message = JSON.parse(line);
        } catch {
          return; // cut off; roost shows it as unconfirmed
        }
        if (message.interrupt) return lasting.onInterrupt?.();
        lasting.messages.push(message);
        lasting.onMessage?.();
      });
  });
  try {
    const parent = Buffer.byteLength(tmpdir()) <= LONGEST_TEMPORARY_FOLDER ? tmpdir() : "/tmp";
    const path = join(mkdtempSync(join(parent, "roost-pi-")), "inbox"); // only its owner can enter
    process.on("exit", () => rmSync(dirname(path), { recursive: true, force: true }));
    await new Promise((resolve, reject) => server.on("error", reject).listen(path, resolve).unref());
    return path;
  } catch {
    return null;
  }
}
