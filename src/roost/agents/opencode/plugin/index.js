// The plugin for opencode 2's server. Its terminal loads tui.js.

import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { judge } from "./grants.js";
import { beside, launch, tell } from "./holder.js";
import * as parts from "./second_parts.js";
import { count } from "./usage.js";
import * as watch from "./watch.js";

const TIME_TO_START = 60_000;
const BETWEEN_LOOKS = 100;

const granted = []; // what the user has always allowed: {action, pattern}

export default {
  id: "roost",
  async setup(opencode) {
    await opencode.permission.hook("evaluate", (request) => {
      restrain(request);
      judge(opencode.location.directory, request);
    });
    await opencode.shell.hook("create.before", ({ env }) => {
      env.OPENCODE_CONFIG_CONTENT = launch.users_config;
    });
    const instructions = readFileSync(beside("instructions.md"), "utf8");
    if (instructions) {
      await opencode.session.hook("context", ({ system }) => system.push({ type: "text", text: instructions }));
    }
    if (!watch.isOurs(opencode.location.directory)) return;

    await opencode.tool.hook("execute.before", ({ sessionID, id, tool, input }) =>
      watch.toolWillRun(sessionID, id, tool, input),
    );
    const unloaded = new AbortController();
    follow(opencode, unloaded.signal);
    watch.begin({
      prepare: () => prepare(opencode),
      parentOf: async (sessionID) => (await opencode.session.get({ sessionID })).parentID,
      orders: {
        message: ({ text }) => message(opencode, text),
        interrupt: (order) => interrupt(opencode, order),
        permission: ({ session, id, reply, text }) =>
          opencode.permission.reply({
            sessionID: session,
            requestID: id,
            decision: reply,
            message: text ?? undefined,
          }),
      },
    });
    return () => unloaded.abort();
  },
};

async function prepare(opencode) {
  const sessionID = watch.conversation();
  const resumed = sessionID && (await opencode.session.get({ sessionID }).catch(() => null));
  // It would go on with the model that the conversation remembers.
  const model = resumed && (await chosenModel(opencode, resumed.model));
  if (model) await opencode.session.switchModel({ sessionID, model });
  await toolsHaveLoaded(opencode);
}

/** A turn doesn't wait for MCP servers, and would begin without roost's tools. */
async function toolsHaveLoaded(opencode) {
  const deadline = Date.now() + TIME_TO_START;
  while (launch.has_tools && Date.now() < deadline) {
    const ours = (await opencode.mcp.list()).data.find(({ name }) => name === "roost");
    const status = ours?.status.status ?? "pending";
    if (status === "connected" ? await toolsAreOffered(opencode) : status !== "pending") return;
    await pause(BETWEEN_LOOKS);
  }
}

/** That comes a moment after their server has connected. A version that can't say is taken at its word. */
async function toolsAreOffered(opencode) {
  const tools = await opencode.tool.list?.();
  return !tools || tools.some(({ options }) => options?.namespace === "roost");
}

async function message(opencode, text) {
  const sessionID = watch.conversation();
  const exists = await opencode.session.get({ sessionID }).catch(() => false);
  if (!exists) await opencode.session.create({ id: sessionID, model: await chosenModel(opencode) });
  await opencode.session.prompt({ sessionID, text });
}

/** A permission stays on the screen unless it is rejected first. A form closes by itself. */
async function interrupt(opencode, { sessions, dialogs }) {
  for (const { session, id } of dialogs.filter(({ kind }) => kind === "permission")) {
    // One rejection settles all of a conversation's.
    await opencode.permission.reply({ sessionID: session, requestID: id, decision: "reject" }).catch(() => {});
  }
  await Promise.all(sessions.map((sessionID) => opencode.session.interrupt({ sessionID })));
}

async function chosenModel(opencode, remembered) {
  if (!launch.model && !launch.effort) return undefined;
  const { providerID, modelID, id } = launch.model ?? remembered ?? (await opencode.model.default()).data;
  return { providerID, id: id ?? modelID, ...(launch.effort && { variant: launch.effort }) };
}

async function follow(opencode, signal) {
  const models = new Map();
  const said = new Map();
  const permissions = new Map();

  async function notice(type, about, eventId) {
    const session = about.sessionID;
    switch (type) {
      case "session.created":
        return watch.created(session, about.parentID);
      case "session.inbox.enqueued":
        if (about.item.type !== "user" || (await watch.isSubagent(session))) return;
        parts.noteMessage(session, about.inboxID, about.item.payload);
        return watch.heard(session, about.item.payload.text);
      case "session.execution.started":
        said.delete(session);
        return watch.working(session);
      case "session.execution.succeeded":
        return watch.rested(session, { last_assistant_message: said.get(session) });
      case "session.execution.interrupted": // a denial ends a turn in this way too, for another reason
        return watch.rested(session, { interrupted: about.reason === "user" });
      case "session.execution.failed": {
        const { message, type: code, status } = about.error;
        return watch.rested(session, { error: message || code, code, status });
      }
      case "session.retry.scheduled": {
        const { message, type: code, status } = about.error;
        return watch.willRetry(session, about.at, { error: message || code, code, status });
      }
      case "session.text.ended":
        return said.set(session, about.text);
      case "session.step.started": {
        watch.working(session);
        const { providerID, id, variant } = about.model;
        const now = { model: `${providerID}/${id}`, effort: variant };
        if (JSON.stringify(now) !== JSON.stringify(models.get(session))) tell("Model", { session, ...now });
        return models.set(session, now);
      }
      case "session.step.ended":
      case "session.step.failed":
        return count(about.assistantMessageID, models.get(session)?.model, about.tokens, about.cost);
      case "session.compaction.ended":
      case "session.compaction.failed":
        return count(eventId, models.get(session)?.model, about.tokens, about.cost);
      case "shell.created":
        return about.info.metadata?.sessionID && watch.working(about.info.id);
      case "shell.exited":
      case "shell.deleted":
        return watch.rested(about.id, {});
      case "permission.asked":
        permissions.set(about.id, (about.save ?? []).map((pattern) => ({ action: about.action, pattern })));
        return watch.permissionAsked(session, about.id, about.action, about.resources, about.save);
      case "permission.replied":
        if (about.reply === "always") granted.push(...(permissions.get(about.requestID) ?? []));
        permissions.delete(about.requestID);
        return watch.settled(about.requestID);
      case "form.created":
        return askedInAForm(about.form);
      case "form.replied":
      case "form.cancelled":
        return watch.settled(about.id);
    }
  }

  for await (const { id, type, data } of opencode.event.subscribe({ signal })) {
    await watch.tolerating(() => parts.noteEvent(type, data, id));
    await watch.tolerating(() => notice(type, data, id));
  }
}

function askedInAForm({ id, sessionID, title, fields, metadata }) {
  if (metadata?.kind !== "question") return void tell("Form", { session: sessionID, id, reason: title });
  const questions = fields.map(({ description, options }) => ({ question: description, options }));
  tell("Question", { session: sessionID, id, tool_input: { questions } });
}

/** It isn't called for what the user's own rules deny. */
function restrain(request) {
  const limit = launch.limits[request.action === "shell" ? "bash" : request.action];
  const isGranted = (resource) =>
    granted.some(({ action, pattern }) => action === request.action && matches(pattern, resource));
  if (limit === "deny" || (limit && request.effect === "allow" && !request.resources.every(isGranted))) {
    request.effect = limit;
  }
}

function matches(pattern, text) {
  const literal = pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${literal.replaceAll("*", ".*").replace(/ \.\*$/, "( .*)?")}$`, "s").test(text);
}
