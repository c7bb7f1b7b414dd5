// The plugin for opencode 2's terminal, which alone has a client that can answer a question.

import { launch, takeOrders } from "./holder.js";

let client = null;

export default {
  id: "roost",
  setup(terminal) {
    const isFirst = !client;
    client = terminal.client;
    if (isFirst) takeOrders(["question"], answer);
    return showOnceCreated(terminal, launch.conversation, isFirst);
  },
};

/** It stays on its start page when anyone but itself creates the conversation. */
function showOnceCreated({ data, ui }, sessionID, isFirst) {
  const show = () => ui.router.current().type === "home" && ui.router.navigate({ type: "session", sessionID });
  if (isFirst) client.session.get({ sessionID }).then(show, () => {});
  return data.on("session.created", (event) => event.data.sessionID === sessionID && show());
}

async function answer({ session, id, answers }) {
  const form = { sessionID: session, formID: id };
  const { fields } = await client.session.form.get(form);
  const values = fields.map(({ key, type }, index) => [
    key,
    type === "multiselect" ? [answers[index]] : answers[index],
  ]);
  await client.session.form.reply({ ...form, answer: Object.fromEntries(values) });
}
