/** The way to the server: a socket that only its user can open, or the login that `roost login` has made. */
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect } from "node:net";
import type { ServerStatus } from "@/api/generated";

/** Milliseconds of silence after which the system asks whether a remote server is still there. */
const SILENCE = 10_000;

type Request = { method: string; path: string; headers: Record<string, string>; signal?: AbortSignal };
type Login = { url: string; token: string; authority: string | null };

export type Line = {
  /** The address of a server on another machine. */
  remote?: string;
  request(request: Request, onResponse: (response: http.IncomingMessage) => void): http.ClientRequest;
  /** For a socket. It sends nothing: whether that is the user's own is for the CLI to judge. */
  isListening?(): Promise<boolean>;
};

export function lineTo({ socket, login }: ServerStatus): Line {
  return login ? remoteLine(JSON.parse(readFileSync(login, "utf8"))) : localLine(socket);
}

function localLine(socketPath: string): Line {
  const agent = new http.Agent(); // its own, since VS Code points the usual one at the user's proxy
  return {
    request: (request, onResponse) => http.request({ ...request, socketPath, agent }, onResponse),
    isListening: () => isListening(socketPath),
  };
}

function remoteLine({ url, token, authority }: Login): Line {
  const { protocol, hostname, port } = new URL(url);
  const isSecure = protocol === "https:";
  const scheme = isSecure ? https : http;
  const address = { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || (isSecure ? 443 : 80)) };
  const options = {
    ...address,
    agent: new scheme.Agent(),
    ca: authority ?? undefined,
    rejectUnauthorized: true,
  };
  const credentials = { Origin: url, Authorization: `Bearer ${token}` };
  return {
    remote: url,
    request: (request, onResponse) =>
      scheme
        .request({ ...request, ...options, headers: { ...request.headers, ...credentials } }, onResponse)
        .on("socket", (socket) => socket.setKeepAlive(true, SILENCE)),
  };
}

function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = connect(socketPath, () => {
      probe.destroy();
      resolve(true);
    }).on("error", () => resolve(false));
  });
}
