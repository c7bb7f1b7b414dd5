// The parts of opencode 1's messages, for the transcript.

import { record } from "./watch.js";

const CUT_OFF = /^Tool execution aborted|User aborted the command\n<\/shell_metadata>$/;
const DENIED = /^The user (rejected permission|has specified a rule)/;

const streaming = new Map(); // a part's id → its kind
const called = new Set();

export function noteMessage(session, id, text, parts) {
  record(session, "user", id, { text, images: imagesIn(parts) });
}

export function notePart(part) {
  if (part.type === "tool") return noteTool(part);
  const kind = { text: "agent", reasoning: "reasoning" }[part.type];
  if (!kind || part.synthetic) return;
  if (!part.time?.end) return streaming.set(part.id, kind);
  streaming.delete(part.id);
  record(part.sessionID, kind, part.id, { text: part.text });
}

export function noteDelta({ sessionID, partID, field, delta }) {
  const kind = streaming.get(partID);
  if (kind && field === "text") record(sessionID, kind, partID, { more: delta });
}

function noteTool({ sessionID, callID, tool, state }) {
  if (state.status === "pending") return;
  // It turns the call of a tool that it doesn't offer into one of `invalid`, which succeeds.
  const isUnknown = tool === "invalid";
  const call = isUnknown ? { name: state.input.tool } : { name: tool, input: state.input };
  if (!called.has(callID)) record(sessionID, "call", callID, call);
  if (state.status === "running") return called.add(callID);
  called.delete(callID);
  const output = state.output ?? state.error;
  record(sessionID, "result", callID, {
    state: isUnknown ? "failed" : outcomeOf(state, output),
    output,
    patches: [state.metadata?.diff],
    images: imagesIn(state.attachments ?? []),
  });
}

function outcomeOf({ status, metadata }, output) {
  const wasKilled = metadata?.exit === null;
  if (status !== "error" && !wasKilled) return metadata?.exit ? "failed" : "done";
  if (metadata?.interrupted || CUT_OFF.test(output)) return "interrupted";
  return DENIED.test(output) ? "refused" : "failed";
}

function imagesIn(parts) {
  return parts.filter(({ mime }) => mime?.startsWith("image/")).map(({ url }) => url);
}
