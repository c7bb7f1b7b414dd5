// roost's MCP tools.

import { start, textOf, wiring } from "./launch.js";

// They are pi's own kind of tool, not an MCP server of its settings: a server can be switched off or
// shadowed by the user's, may miss the first turn, and needs a recent pi.
export async function offerTools(pi) {
  const [{ instructions }, { tools }] = await askBridge({ method: "tools/list" });
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name: wiring.tool_prefix + name,
      label: `roost: ${name}`,
      description,
      parameters: inputSchema,
      async execute(_, given, signal) {
        const call = { method: "tools/call", params: { name, arguments: given } };
        const [, result] = await askBridge(call, signal);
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
