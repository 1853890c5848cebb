import { resolve } from "node:path";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { Secrets } from "../../base/secrets.js";
import type { Turn } from "../../worker/turn.js";
import { AgentProcess } from "./agent-process.js";
import { failureOf, needsLogin, stopFailure } from "./failures.js";
import { openSession, type Session } from "./open-session.js";
import type { AcpOptions } from "./options.js";
import { TurnListener } from "./turn-listener.js";

/** An agent that has not confirmed a cancel after this long is ended, since it may still be running tools. */
const CANCEL_MS = 5000;
/** Agents lose a cancel that comes while they are still setting the prompt up. */
const CANCEL_AGAIN_MS = 500;

/** What the bridge keeps in the turn's state. */
interface Stored {
  version: 1;
  acpSessionId: string;
}

/** Keeps one agent and one session going from turn to turn, and replaces an agent that has gone. */
export class Bridge {
  readonly #options: AcpOptions;
  readonly #secrets = Secrets.fromEnvironment();
  #launch: { child: AgentProcess; session: Promise<Session> } | undefined;
  /** The session that the state names. */
  #stored: string | undefined;
  /** The turn whose prompt the agent has. */
  #prompted: Turn | undefined;
  /** Settles once the agent is done with the turn before, which a cancel may have ended without it. */
  #free: Promise<unknown> = Promise.resolve();

  constructor(options: AcpOptions) {
    this.#options = options;
  }

  run(turn: Turn): Promise<void> {
    const done = this.#free.then(() => this.#answer(turn));
    this.#free = done.catch(() => {});
    return new Promise((succeed, fail) => {
      done.then(succeed, fail);
      // Until the agent has the prompt there is nothing to wait for. Its start goes on, for the next turn.
      turn.signal.addEventListener("abort", () => this.#prompted === turn || succeed());
    });
  }

  async #answer(turn: Turn): Promise<void> {
    if (this.#launch?.child.usable === false) {
      await this.#launch.child.stop();
      this.#launch = undefined;
    }
    if (turn.signal.aborted) return;
    if (this.#launch === undefined) {
      const cwd = resolve(turn.cwd);
      this.#stored = (turn.state.get() as Stored | undefined)?.acpSessionId;
      const child = new AgentProcess(this.#options.command, cwd, this.#secrets);
      this.#launch = { child, session: openSession(child, this.#options, cwd, this.#stored) };
    }
    const { child } = this.#launch;
    const session = await this.#launch.session;
    if (turn.signal.aborted) return;
    if (session.id !== this.#stored || session.lost !== undefined) this.#begin(turn, session);
    await this.#prompt(turn, child, session);
  }

  #begin(turn: Turn, session: Session): void {
    turn.state.set({ version: 1, acpSessionId: session.id } satisfies Stored);
    this.#stored = session.id;
    if (session.lost === undefined) return;
    const notice = `The agent begins a new conversation, without its earlier turns: ${session.lost}`;
    session.lost = undefined;
    console.error(notice);
    void turn.progress(notice);
  }

  async #prompt(turn: Turn, child: AgentProcess, { id: sessionId, logins }: Session): Promise<void> {
    const listener = new TurnListener(turn, sessionId, this.#options.permissions, this.#secrets.stream());
    const timers: NodeJS.Timeout[] = [];
    const tell = (): void => void child.agent.notify("session/cancel", { sessionId }).catch(() => {});
    const cancel = (): void => {
      tell();
      timers.push(
        setInterval(tell, CANCEL_AGAIN_MS),
        setTimeout(() => {
          console.error(`The agent did not confirm a cancel in ${CANCEL_MS / 1000} s, so it is ended.`);
          void child.stop();
        }, CANCEL_MS),
      );
    };
    child.listener = listener;
    this.#prompted = turn;
    turn.signal.addEventListener("abort", cancel);
    try {
      const prompt: ContentBlock[] = [{ type: "text", text: turn.prompt }];
      const { stopReason } = await child.agent.request("session/prompt", { sessionId, prompt });
      if (stopReason !== "end_turn") throw stopFailure(stopReason);
    } catch (error) {
      const failure = await failureOf(error, child, logins);
      // An agent may read its credentials only when it starts.
      if (needsLogin(error) || !child.usable) void child.stop();
      throw failure;
    } finally {
      turn.signal.removeEventListener("abort", cancel);
      for (const timer of timers) clearTimeout(timer);
      child.listener = undefined;
      this.#prompted = undefined;
      await listener.close();
    }
  }
}
