// The plugin for opencode 1.

import { launch, tell } from "./holder.js";
import { count } from "./usage.js";
import * as watch from "./watch.js";

export const Roost = async ({ client, directory }) => {
  const restraints = { config: async (config) => restrain(config), "shell.env": unwire };
  if (!watch.isOurs(directory)) return restraints;

  const outcomes = new Map();
  let unshown = null;

  // The client that a plugin gets has no methods for some of these.
  async function call(method, url, body) {
    const { data, error } = await client._client[method]({ url, body });
    if (error) throw new Error(error.data?.message ?? JSON.stringify(error));
    return data;
  }

  const show = (sessionID) => call("post", "/tui/select-session", { sessionID });

  async function message({ text }) {
    let session = watch.conversation();
    if (!session) {
      session = unshown = (await call("post", "/session", {})).id;
      await show(session);
    }
    // Without these it would go back to its default agent, which may be allowed more.
    const history = await call("get", `/session/${session}/message`);
    const last = history.findLast(({ info }) => info.role === "user")?.info;
    const { agent, model } = last ?? launch;
    await call("post", `/session/${session}/prompt_async`, {
      agent: agent ?? undefined,
      model: model ? { providerID: model.providerID, modelID: model.modelID } : undefined,
      variant: model?.variant,
      parts: [{ type: "text", text }],
    });
  }

  function notice(type, about) {
    const session = about.sessionID;
    switch (type) {
      case "session.created":
        return watch.created(about.info.id, about.info.parentID);
      case "session.status":
        return about.status.type === "idle" || watch.working(session);
      case "session.error":
        return noteError(session, about.error);
      case "session.idle":
        watch.rested(session, outcomes.get(session) ?? {});
        return outcomes.delete(session);
      case "message.part.updated":
        return noteText(about.part);
      case "message.updated":
        return noteResponse(about.info);
      case "permission.asked":
        return watch.permissionAsked(session, about.id, about.permission, about.patterns, about.always);
      case "question.asked":
        return tell("Question", { session, id: about.id, tool_input: { questions: about.questions } });
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return watch.settled(about.requestID);
    }
  }

  function noteError(session, error) {
    if (!session || outcomes.get(session)?.error) return; // the first has the cause
    if (error.name === "MessageAbortedError") return outcomes.delete(session);
    const { message, statusCode } = error.data ?? {};
    outcomes.set(session, { error: message || error.name, code: error.name, status: statusCode });
  }

  function noteText({ type, sessionID, text, time }) {
    if (type === "text" && time?.end) outcomes.set(sessionID, { last_assistant_message: text });
  }

  function noteResponse({ role, id, providerID, modelID, time, tokens, cost, error }) {
    if (role !== "assistant" || !time.completed) return;
    if (!error || tokens.input) count(id, `${providerID}/${modelID}`, tokens, cost);
    // Its terminal misses the first request if it is still being drawn.
    if (unshown) show(unshown).catch(() => {});
    unshown = null;
  }

  watch.begin({
    parentOf: async (session) => (await call("get", `/session/${session}`)).parentID,
    orders: {
      message,
      permission: ({ id, reply, text }) =>
        call("post", `/permission/${id}/reply`, { reply, message: text ?? undefined }),
      question: ({ id, answers }) =>
        call("post", `/question/${id}/reply`, { answers: answers.map((answer) => [answer]) }),
    },
  });

  return {
    ...restraints,
    event: async ({ event }) => void notice(event.type, event.properties),
    "chat.message": async ({ sessionID }, { message, parts }) => {
      // Other plugins add context in messages that start no turn.
      if (parts.every((part) => part.synthetic) || (await watch.isSubagent(sessionID))) return;
      const texts = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (launch.stand_in && texts[0]?.text === launch.stand_in.shown) {
        texts[0].text = launch.stand_in.meant;
        // In the place of a model that it doesn't have, its terminal takes another, and goes ahead.
        Object.assign(message.model, launch.model);
      }
      if (launch.effort) message.model.variant ??= launch.effort;
      outcomes.delete(sessionID);
      watch.heard(sessionID, texts.map((part) => part.text).join("\n"));
      const { providerID, modelID, variant } = message.model;
      tell("Model", { session: sessionID, model: `${providerID}/${modelID}`, effort: variant });
    },
  };
};

async function unwire(_, { env }) {
  env.OPENCODE_CONFIG_CONTENT = launch.users_config;
}

/** Merged settings can't do this: an agent's own rules come last, and a rule of ours would replace a denial. */
function restrain(config) {
  for (const [tool, limit] of Object.entries(launch.limits)) {
    config.permission = limited(config.permission ?? {}, tool, limit, config.permission);
    for (const agent of Object.values(config.agent ?? {})) {
      const rules = agent.permission ?? {};
      if (limit === "deny" || tool in rules || "*" in rules) {
        agent.permission = limited(rules, tool, limit, config.permission);
      }
    }
  }
}

function limited({ ...rules }, tool, limit, general) {
  const table = (rule) => (typeof rule === "string" ? { "*": rule } : rule);
  const inherited = "*" in rules ? { "*": rules["*"] } : table(general?.[tool]);
  const own = { "*": limit, ...inherited, ...table(rules[tool]) };
  const capped = Object.entries(own).map(([pattern, action]) => [pattern, action === "deny" ? action : limit]);
  delete rules[tool]; // the last rule that matches wins
  // Some tools take no table of patterns.
  return { ...rules, [tool]: capped.length === 1 ? capped[0][1] : Object.fromEntries(capped) };
}
