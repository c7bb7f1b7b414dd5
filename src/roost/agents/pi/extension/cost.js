// The cost of a terminal session. In a chat it is in the protocol.

import { lasting, wiring } from "./launch.js";

// Running totals, so the next one makes up for any that the server missed.
export function reportCost(pi) {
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
