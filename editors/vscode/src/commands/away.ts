/** Sessions in an agent's desktop app or cloud, which have no terminal. */
import { env, Uri } from "vscode";
import type { OpenRequest, Started } from "@/api/generated";
import type { Api } from "../api";
import { isAway } from "../board";
import { decide, tell } from "../messages";
import { Refusal } from "../refusal";
import type { Row } from "../tree";
import { chooseSession } from "./choose";

const CONNECT = { "Connect and Open": "yes", "Open Without": "no" } as const;

/** If it would open in an app that lacks roost's tools, the user is asked about that first. */
export async function offeringToConnect(
  start: (connect: OpenRequest["connect"]) => Promise<Started>,
): Promise<Started> {
  try {
    return await start("offer");
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "not_connected") throw error;
    // Closing the dialog leaves it refused, which gives back what was typed.
    const chosen = await decide(error.message, error.hint, "Connect and Open", "Open Without").catch(() =>
      Promise.reject(error),
    );
    return start(CONNECT[chosen]);
  }
}

export async function openAway(api: Api, row?: Row): Promise<void> {
  const { id, cloud } = await chooseSession(api, row, "open in its app or cloud", isAway);
  if (!cloud) {
    if (api.line.remote) throw new Refusal("Its app is on the server's machine.", "Open it there.");
    const open = (connect: OpenRequest["connect"]) =>
      api.post<Started, OpenRequest>(`/sessions/${id}/open`, { connect });
    (await offeringToConnect(open)).notices.forEach(tell);
  } else if (cloud.url) await env.openExternal(Uri.parse(cloud.url));
  else throw new Refusal("Its cloud has given no link.", "Look for it on the cloud's own page.");
}
