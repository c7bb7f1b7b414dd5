// What pi's RPC mode needs to serve as a chat.

import { wiring } from "./launch.js";

const DIALOGS = ["confirm", "select", "input", "editor"];

export function prepareChat(pi) {
  removeSlashGuards(pi);
  dismissDialogsAtStartup(pi);
}

function removeSlashGuards(pi) {
  pi.on("message_end", ({ message }) => {
    if (message.role !== "user" || !message.content[0]?.text?.startsWith(`${wiring.slash_guard}/`)) return;
    const [first, ...rest] = message.content;
    const text = first.text.slice(wiring.slash_guard.length);
    return { message: { ...message, content: [{ ...first, text }, ...rest] } };
  });
}

// pi reads no answer until every extension has started, so one that waited for its dialog never would.
function dismissDialogsAtStartup(pi) {
  let restore;
  pi.on("session_start", ({ reason }, { ui }) => {
    if (reason !== "startup") return;
    const original = { ...ui };
    restore = () => DIALOGS.forEach((kind) => (ui[kind] = original[kind]));
    for (const kind of DIALOGS) {
      ui[kind] = async (title) => {
        ui.notify(`A chat can't answer while pi starts, so this dialog was dismissed: ${title}`);
        return kind === "confirm" ? false : undefined;
      };
    }
  });
  pi.on("resources_discover", () => void restore?.());
}
