/** The HTTP API of the server that the CLI uses. */
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { Problem, ServerStatus } from "@/api/generated";
import { type Line, lineTo } from "./line";
import { Refusal, Unreachable } from "./refusal";
import { milliseconds } from "./settings";

function cutOff(): Unreachable {
  return new Unreachable("roost's server didn't answer.", "See in the list what was done, and try again.");
}

async function read<Reply>(response: IncomingMessage): Promise<Reply> {
  return (await json(response).catch(() => Promise.reject(cutOff()))) as Reply;
}

export class Api {
  readonly line: Line;

  constructor(status: ServerStatus) {
    this.line = lineTo(status);
  }

  async get<Reply>(path: string): Promise<Reply> {
    return read(await this.send("GET", path, AbortSignal.timeout(milliseconds("timeoutSeconds"))));
  }

  async post<Reply, Body = object>(path: string, body?: Body): Promise<Reply> {
    return read(await this.send("POST", path, undefined, JSON.stringify(body ?? {})));
  }

  /** Whether to ask the CLI again. A proxy listens all the time, so a remote server must answer. */
  isBack(): Promise<boolean> {
    const hasAnswered = (error: unknown) => !(error instanceof Unreachable);
    return this.line.isListening?.() ?? this.get("/server").then(() => true, hasAnswered);
  }

  /** Yields once it is listening, and then whenever events have come. It ends when the server goes. */
  async *changes(signal: AbortSignal): AsyncGenerator<void> {
    const now = (await this.send("GET", "/server", signal)).resume().headers["roost-event"];
    const events = await this.send("GET", `/events/stream?after=${now}`, signal);
    try {
      yield;
      for await (const _ of events) yield;
    } catch {
      // A server that is killed breaks the stream off.
    } finally {
      events.destroy();
    }
  }

  private async send(method: string, path: string, signal?: AbortSignal, body?: string) {
    const headers: Record<string, string> = body ? { "Content-Type": "application/json" } : {};
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      this.line
        .request({ method, path: `/api/v1${path}`, headers, signal }, resolve)
        .on("error", () => reject(cutOff()))
        .end(body);
    });
    if ((response.statusCode ?? 500) < 400) return response;
    const { message, hint, code } = await read<Problem>(response);
    throw new Refusal(message, hint, code);
  }
}
