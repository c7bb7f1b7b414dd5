// How messages and interrupts reach pi in a terminal.

import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { LOOK_AGAIN, lasting, textOf, wiring } from "./launch.js";

const LONGEST_TEMPORARY_FOLDER = 70; // bytes; a socket's whole path may have about 100
const ESCAPE = "\x1b";

export function takeMessages(pi) {
  let isRunning = false;
  let showsDialog = false;
  let unheard = []; // handed to pi, and not yet in the conversation
  let retry;

  function interrupt(ctx) {
    if (ctx.isIdle()) return;
    ctx.abort();
    lasting.messages.unshift(...unheard.splice(0).filter(({ text }) => takeFromDraft(ctx.ui, text)));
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
    for (const message of lasting.messages.splice(0)) {
      unheard.push(message);
      pi.sendUserMessage(message.text, { deliverAs: message.now ? "steer" : "followUp" });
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
  pi.on("agent_end", (_, ctx) => {
    isRunning = false;
    if (lasting.messages.length > 0) handOver(ctx);
  });
  pi.on("agent_settled", () => void (unheard = []));
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") unheard = unheard.filter(({ text }) => text !== textOf(message));
  });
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

// At an abort pi moves its queue into the editor, where nobody who is detached would find a message.
function takeFromDraft(ui, text) {
  const draft = `${ui.getEditorText()}\n\n`;
  if (!draft.includes(`${text}\n\n`)) return false;
  ui.setEditorText(draft.replace(`${text}\n\n`, "").slice(0, -2));
  return true;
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
