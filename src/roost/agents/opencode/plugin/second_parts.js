// The events of opencode 2 that make up the transcript.

import { isInterrupted, record } from "./watch.js";

const names = new Map(); // a call's id → its tool
const asked = new Map(); // a permission's id → its call's
const rejected = new Set();

export function noteEvent(type, about, eventId) {
  const put = (kind, id, fields) => record(about.sessionID, kind, id, fields);
  const words = (kind, fields) => put(kind, `${about.assistantMessageID}-${kind}-${about.ordinal}`, fields);
  switch (type) {
    case "session.text.delta":
      return words("agent", { more: about.delta });
    case "session.text.ended":
      return words("agent", { text: about.text });
    case "session.reasoning.delta":
      return words("reasoning", { more: about.delta });
    case "session.reasoning.ended":
      return words("reasoning", { text: about.text });
    case "session.tool.input.started":
      return names.set(about.id, about.name);
    case "session.tool.called":
      put("call", about.id, { name: names.get(about.id), input: about.input });
      return names.delete(about.id);
    case "session.tool.success":
    case "session.tool.failed":
      return put("result", about.id, resultOf(about));
    case "permission.asked":
      return asked.set(about.id, about.source?.id);
    case "permission.replied":
      if (about.reply === "reject") rejected.add(asked.get(about.requestID));
      return asked.delete(about.requestID);
    case "session.shell.started":
      return put("call", about.shell.id, { name: "shell", input: { command: about.shell.command } });
    case "session.shell.ended":
      return put("result", about.shell.id, {
        state: about.shell.exit === 0 ? "done" : "failed",
        output: about.output.output,
      });
    case "session.compaction.ended":
      return put("compacted", eventId);
  }
}

export function noteMessage(session, id, { text, files = [] }) {
  record(session, "user", id, { text, images: files.filter(isImage).map(({ data }) => data) });
}

function resultOf({ sessionID, id, content = [], metadata, error }) {
  const texts = [...content.map(({ text }) => text), error?.message];
  return {
    state: outcomeOf(sessionID, id, metadata, error),
    output: texts.filter(Boolean).join("\n"),
    patches: metadata?.files?.map?.(({ patch }) => patch),
    images: content.filter(isImage).map(({ uri }) => uri),
  };
}

function outcomeOf(session, call, metadata, error) {
  if (error && isInterrupted(session)) return "interrupted";
  if (rejected.delete(call) || error?.type.startsWith("permission.")) return "refused";
  if (error?.type === "aborted") return "interrupted";
  return error || metadata?.exit ? "failed" : "done";
}

function isImage({ mime }) {
  return mime?.startsWith("image/");
}
