// Tells roost what pi is doing.

import { existsSync } from "node:fs";

import { openInbox } from "./inbox.js";
import { LOOK_AGAIN, lasting, start, textOf, wiring } from "./launch.js";

export function reportStatus(pi) {
  let isRunning = false;
  let lastAnswer, resetsAt, watch;

  function settle(ctx, wasAborted) {
    clearInterval(watch);
    if (!isRunning) return;
    isRunning = false;
    const hasFailed = lastAnswer?.stopReason === "error" && !wasAborted;
    const outcome = hasFailed
      ? { error: lastAnswer.errorMessage || "The model failed.", resets_at: resetsAt }
      : { text: textOf(lastAnswer), interrupted: wasAborted || lastAnswer?.stopReason === "aborted" };
    return report(pi, ctx, "settled", outcome);
  }

  // It follows every extension's session_start, in which one may open a dialog.
  pi.on("resources_discover", async (_, ctx) => {
    const inbox = wiring.chat ? null : await (lasting.inbox ??= openInbox());
    await report(pi, ctx, "ready", { inbox, trusted: ctx.isProjectTrusted?.() });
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
    resetsAt = undefined;
    if (isRunning) await report(pi, ctx, "working");
  });
  pi.on("after_provider_response", ({ status, headers }) => {
    if (status === 429) resetsAt = resetTimeIn(headers);
  });
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role === "assistant") lastAnswer = message;
    if (message.role === "user" && !wiring.chat) await report(pi, ctx, "heard", { text: textOf(message) });
  });
  pi.on("agent_settled", (event, ctx) => settle(ctx, event.aborted));
  // For versions without agent_settled. agent_end itself also fires before a retry.
  pi.on("agent_end", (_, ctx) => {
    clearInterval(watch);
    watch = setInterval(() => ctx.isIdle() && settle(ctx, false), LOOK_AGAIN);
  });
  pi.on("ui_prompt_start", ({ kind, title }, ctx) => {
    return report(pi, ctx, "dialog", { kind, text: title, busy: !ctx.isIdle() });
  });
  pi.on("ui_prompt_end", (_, ctx) => report(pi, ctx, "dialog_closed"));
  pi.on("model_select", (_, ctx) => report(pi, ctx, "model"));
  pi.on("thinking_level_select", (_, ctx) => report(pi, ctx, "model"));
  pi.on("session_shutdown", (_, ctx) => {
    clearInterval(watch);
    return report(pi, ctx, "closing");
  });
}

// In seconds since the epoch.
function resetTimeIn(headers) {
  const ofThePlan = Number(headers?.["anthropic-ratelimit-unified-reset"]);
  return Math.ceil(ofThePlan || Date.now() / 1000 + Number(headers?.["retry-after"])) || undefined;
}

// The journal must have them in order: in a chat among the protocol's lines, otherwise among themselves.
function report(pi, ctx, event, details = {}) {
  const transcript = ctx.sessionManager.getSessionFile();
  const payload = JSON.stringify({
    event,
    ...details,
    conversation: transcript && existsSync(transcript) ? ctx.sessionManager.getSessionId() : null,
    transcript,
    model: ctx.model && `${ctx.model.provider}/${ctx.model.id}`,
    effort: ctx.model?.reasoning ? pi.getThinkingLevel() : null,
    sees_images: ctx.model?.input?.includes("image"),
  });
  if (wiring.chat) return ctx.ui.setStatus(wiring.status_key, payload);
  lasting.reports = lasting.reports.then(() => runHook(payload));
  return lasting.reports;
}

// It never fails, or one failure would silence every later report.
function runHook(payload) {
  return new Promise((resolve, reject) => {
    start(wiring.hook, "ignore", payload).on("error", reject).on("close", () => resolve()).stdin.end();
  }).catch(() => {});
}
