import { env, UIKind, Uri } from "vscode";
import type { LinkRequest, SignInLink } from "@/api/generated";
import type { Api } from "../api";
import { Refusal } from "../refusal";
import type { Row } from "../tree";
import { chooseSession } from "./choose";

const LOOPBACK = /^(127\.0\.0\.1|\[::1\]|(.+\.)?localhost)(:\d+)?$/;

/** An editor in a browser gives a port an address on its own host, which tells where that browser is. */
async function isBrowserElsewhere(api: Api): Promise<boolean> {
  const { url } = await api.get<{ url: string }>("/server");
  return !LOOPBACK.test((await env.asExternalUri(Uri.parse(url))).authority);
}

/** By a link that signs the browser in. A desktop's remote window forwards the link's port by itself. */
export async function showOnWeb(api: Api, request: LinkRequest): Promise<void> {
  // A remote server's link has the address of the login, which is the same from everywhere.
  const isInBrowser = env.uiKind === UIKind.Web && !api.line.remote;
  const elsewhere = isInBrowser && (await isBrowserElsewhere(api));
  const { url } = await api
    .post<SignInLink, LinkRequest>("/devices/links", { ...request, elsewhere })
    .catch((error) => {
      if (elsewhere && error instanceof Refusal)
        error.message = `This browser is on another machine, so it reaches roost as a phone does. ${error.message}`;
      throw error;
    });
  // code-server would move 127.0.0.1 under its /proxy/, where the app can't run. It leaves the short form alone.
  await env.openExternal(Uri.parse(isInBrowser ? url.replace("//127.0.0.1:", "//127.1:") : url));
}

export async function review(api: Api, row?: Row): Promise<void> {
  await showOnWeb(api, { session: (await chooseSession(api, row, "review")).id, tab: "change" });
}

export async function openWeb(api: Api, row?: Row): Promise<void> {
  await showOnWeb(api, { session: row?.card?.id });
}
