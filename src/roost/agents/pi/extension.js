// roost inside pi, for one launch. pi has no hooks and no inbox, so this extension is both.
// It imports only Node's own modules, and an event that a version of pi lacks just never fires.

import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

const LONGEST_TEMPORARY_FOLDER = 70; // bytes; a socket's whole path may have about 100
const LOOK_AGAIN = 250; // milliseconds

// pi loads its extensions anew on /new, /resume and /reload. This lasts as long as the process.
const lasting = (globalThis[Symbol.for("roost")] ??= {
  wiring: JSON.parse(readFileSync(takeVariable("ROOST_PI_WIRING"), "utf8")),
  metricsToken: takeVariable("ROOST_PI_METRICS_TOKEN"),
  reports: Promise.resolve(),
  messages: [],
  dollars: {},
});
const { wiring } = lasting;

export default async function (pi) {
  // First, so that the stand-in for the first message is gone before anything else looks at it.
  takeMessages(pi);
  reportStatus(pi);
  reportCost(pi);
  nameConversation(pi);
  const instructions = wiring.bridge.length > 0 ? await offerTools(pi) : "";
  addInstructions(pi, [instructions, ...wiring.instructions].filter(Boolean).join("\n\n"));
}

// The commands that the agent runs have no use for it.
function takeVariable(name) {
  const value = process.env[name];
  delete process.env[name];
  return value;
}

// Not with --name, at which an older pi exits.
function nameConversation(pi) {
  pi.on("agent_start", () => {
    if (wiring.name && !pi.getSessionName()) pi.setSessionName(wiring.name);
    wiring.name = null;
  });
}

// Status

function reportStatus(pi) {
  let isRunning = false;
  let lastAnswer, watch;

  function settle(ctx, wasAborted) {
    clearInterval(watch);
    if (!isRunning) return;
    isRunning = false;
    const hasFailed = lastAnswer?.stopReason === "error" && !wasAborted;
    const outcome = hasFailed
      ? { error: lastAnswer.errorMessage || "The model failed." }
      : { text: textOf(lastAnswer) };
    return report(pi, ctx, "settled", outcome);
  }

  // It follows every extension's session_start, in which one may open a dialog.
  pi.on("resources_discover", async (_, ctx) => {
    await report(pi, ctx, "ready", { inbox: await (lasting.inbox ??= openInbox()) });
  });
  pi.on("input", async (_, ctx) => {
    // No event follows a message that pi turns down for want of a key.
    if (!ctx.model || ctx.modelRegistry.hasConfiguredAuth?.(ctx.model) === false) {
      await report(pi, ctx, "no_key");
    }
  });
  pi.on("agent_start", async (_, ctx) => {
    clearInterval(watch);
    [isRunning, lastAnswer] = [true, undefined];
    await report(pi, ctx, "working");
  });
  // A sign of life in a long turn, and the first moment at which a new conversation is on disk.
  pi.on("before_provider_request", async (_, ctx) => {
    if (isRunning) await report(pi, ctx, "working");
  });
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role === "assistant") lastAnswer = message;
    if (message.role === "user") await report(pi, ctx, "heard", { text: textOf(message) });
  });
  pi.on("agent_settled", (event, ctx) => settle(ctx, event.aborted));
  // For versions without agent_settled. agent_end itself also fires before a retry.
  pi.on("agent_end", (_, ctx) => {
    clearInterval(watch);
    watch = setInterval(() => ctx.isIdle() && settle(ctx, false), LOOK_AGAIN);
  });
  pi.on("ui_prompt_start", ({ kind, title }, ctx) => report(pi, ctx, "dialog", { kind, text: title }));
  pi.on("ui_prompt_end", (_, ctx) => report(pi, ctx, "dialog_closed"));
  pi.on("model_select", (_, ctx) => report(pi, ctx, "model"));
  pi.on("thinking_level_select", (_, ctx) => report(pi, ctx, "model"));
  pi.on("session_shutdown", (_, ctx) => {
    clearInterval(watch);
    return report(pi, ctx, "closing");
  });
}

// One at a time, so that the journal has them in order.
function report(pi, ctx, event, details = {}) {
  const transcript = ctx.sessionManager.getSessionFile();
  const payload = JSON.stringify({
    event,
    ...details,
    conversation: transcript && existsSync(transcript) ? ctx.sessionManager.getSessionId() : null,
    transcript,
    model: ctx.model && `${ctx.model.provider}/${ctx.model.id}`,
    effort: ctx.model?.reasoning ? pi.getThinkingLevel() : null,
  });
  lasting.reports = lasting.reports.then(() => runHook(payload));
  return lasting.reports;
}

// It never fails, or one failure would silence every later report.
function runHook(payload) {
  return new Promise((resolve, reject) => {
    start(wiring.hook, "ignore", payload).on("error", reject).on("close", () => resolve()).stdin.end();
  }).catch(() => {});
}

function start([program, ...rest], stdout, input) {
  const child = spawn(program, rest, { stdio: ["pipe", stdout, "ignore"] });
  child.stdin.on("error", () => {}); // the child's own events tell of a failure
  child.stdin.write(input);
  return child;
}

function textOf(message) {
  const content = message?.content ?? "";
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

// Messages

function takeMessages(pi) {
  let isRunning = false;
  let retry;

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
  pi.on("resources_discover", (_, ctx) => {
    lasting.onMessage = () => handOver(ctx);
    retry = setTimeout(lasting.onMessage);
  });
  pi.on("session_shutdown", () => {
    clearTimeout(retry);
    lasting.onMessage = undefined;
  });
}

// Resolves to the path of a socket that takes a line of JSON for each message, or to null.
async function openInbox() {
  const server = createServer((connection) => {
    connection.on("error", () => {});
    createInterface({ input: connection })
      .on("error", () => {})
      .on("line", (line) => {
        try {
          lasting.messages.push(JSON.parse(line));
        } catch {
          return; // cut off; roost shows it as unconfirmed
        }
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

// Tools

// They are pi's own kind of tool, not an MCP server of its settings: a server can be switched off or
// shadowed by the user's, may miss the first turn, and needs a recent pi.
async function offerTools(pi) {
  const [{ instructions }, { tools }] = await askBridge({ method: "tools/list" });
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name: wiring.tool_prefix + name,
      label: `roost: ${name}`,
      description,
      parameters: inputSchema,
      async execute(_, given, signal) {
        const [, result] = await askBridge({ method: "tools/call", params: { name, arguments: given } }, signal);
        if (result.isError) throw new Error(textOf(result));
        return { content: result.content, details: {} };
      },
    });
  }
  return `${instructions} The names of these tools start with ${wiring.tool_prefix}.`;
}

// Resolves to the results of the handshake and of the request. Ending the bridge withdraws a call.
async function askBridge(request, signal) {
  signal?.throwIfAborted();
  const clientInfo = { name: "pi", version: "1" };
  const lines = [
    { id: 0, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 1, ...request },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const bridge = start(wiring.bridge, "pipe", lines.join("")).on("error", () => {});
  const end = () => bridge.kill();
  signal?.addEventListener("abort", end);
  try {
    const results = [];
    let unfinished = "";
    for await (const chunk of bridge.stdout.setEncoding("utf8")) {
      const finished = (unfinished + chunk).split("\n");
      unfinished = finished.pop();
      for (const { id, result, error } of finished.map((line) => JSON.parse(line))) {
        if (error) throw new Error(error.message);
        if (result) results[id] = result;
      }
      if (results[0] && results[1]) return results;
    }
    throw new Error(signal?.aborted ? "The call was interrupted." : "roost did not answer.");
  } finally {
    signal?.removeEventListener("abort", end);
    end();
  }
}

// Not with --append-system-prompt, which takes the place of the user's APPEND_SYSTEM.md.
function addInstructions(pi, text) {
  if (!text) return;
  pi.on("before_agent_start", ({ systemPrompt, systemPromptOptions }) => {
    if (!systemPromptOptions?.sections) return { systemPrompt: `${systemPrompt}\n\n${text}` };
    systemPromptOptions.sections.roost = text;
  });
}

// Cost

// Running totals, so the next one makes up for any that the server missed.
function reportCost(pi) {
  if (!wiring.metrics_url) return;
  const post = () =>
    fetch(wiring.metrics_url, {
      method: "POST",
      headers: { Authorization: `Bearer ${lasting.metricsToken}`, "Content-Type": "application/json" },
      body: JSON.stringify({ dollars: lasting.dollars }),
      signal: AbortSignal.timeout(5000),
    }).catch(() => {});

  function add(model, usage) {
    if (!(usage?.cost?.total > 0)) return; // pi says 0 for a model whose price it doesn't know
    lasting.dollars[model] = (lasting.dollars[model] ?? 0) + usage.cost.total;
    post();
  }

  pi.on("message_end", ({ message }) => {
    add(message.model ? `${message.provider}/${message.model}` : "", message.usage);
  });
  pi.on("session_compact", ({ compactionEntry }) => add("", compactionEntry?.usage));
  pi.on("session_tree", ({ summaryEntry }) => add("", summaryEntry?.usage));
}
