/** Keeps in touch with the server, across its restarts, and says how things stand. */
import { setTimeout as pause } from "node:timers/promises";
import { EventEmitter } from "vscode";
import { Api } from "./api";
import { readSessions, type Sessions } from "./board";
import { askAboutServer } from "./cli";
import { during } from "./messages";
import { NotInstalled, Unreachable } from "./refusal";
import { milliseconds } from "./settings";

/** Milliseconds for which a busy agent's events gather before the board is read again. */
const GATHERING = 250;

export type State =
  | ({ name: "connected"; api: Api } & Sessions)
  | { name: "stopped" }
  | { name: "missing" | "failed"; error: unknown };

function absence({ line: { remote } }: Api): State {
  if (!remote) return { name: "stopped" };
  const error = new Unreachable(`The connection to ${remote} broke.`, "The list comes back with it.");
  return { name: "failed", error };
}

export class Connection {
  private state?: State;
  private attempt = new AbortController();
  private readonly changed = new EventEmitter<State>();
  readonly onChange = this.changed.event;

  /** Begins anew, and returns the first state that it finds. It starts no server. */
  look(): Promise<State> {
    this.attempt.abort();
    this.attempt = new AbortController();
    void this.keepUp(this.attempt.signal);
    return new Promise((resolve) => {
      const once = this.onChange((state) => {
        once.dispose();
        resolve(state);
      });
    });
  }

  /** For a command. Like any of the CLI's, it starts the server if it has to. */
  async api(): Promise<Api> {
    if (this.state?.name === "connected") return this.state.api;
    const status = await during("Starting roost's server…", askAboutServer("start"));
    void this.look();
    return new Api(status);
  }

  dispose(): void {
    this.attempt.abort();
    this.changed.dispose();
  }

  private show(state: State, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.state = state;
    this.changed.fire(state);
  }

  private async keepUp(signal: AbortSignal): Promise<void> {
    const rest = (time: number) => pause(time, undefined, { signal }).catch(() => undefined);
    while (!signal.aborted) {
      try {
        const status = await askAboutServer("status");
        const api = new Api(status);
        if (status.running) await this.follow(api, signal);
        this.show(absence(api), signal);
        // Running the command for each look would keep a processor busy.
        do await rest(milliseconds("retrySeconds"));
        while (!signal.aborted && !(await api.isBack()));
      } catch (error) {
        const isMissing = error instanceof NotInstalled;
        this.show({ name: isMissing ? "missing" : "failed", error }, signal);
        await rest(milliseconds(isMissing ? "retrySeconds" : "timeoutSeconds"));
      }
    }
  }

  private async follow(api: Api, signal: AbortSignal): Promise<void> {
    const read = async () => this.show({ name: "connected", api, ...(await readSessions(api)) }, signal);
    // A snooze ends with no event. If the server has gone, the stream tells of that.
    const timer = setInterval(() => read().catch(() => undefined), milliseconds("refreshSeconds"));
    try {
      for await (const _ of api.changes(signal)) {
        await read();
        await pause(GATHERING);
      }
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
    } finally {
      clearInterval(timer);
    }
  }
}
