import type { TranscriptRecord } from "@turnwire/protocol/files";
import { FactDispatcher } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import { Findings } from "../../../engine/findings.js";
import type { Judging, SuiteJudge, TranscriptSettings } from "../../../engine/judge.js";
import type { Wait } from "../../../engine/ledger.js";
import type { Obligation } from "../../../engine/rule.js";
import { Conversation, type WireFacts } from "../../acp/conversation.js";
import { ACP } from "../../acp/wire.js";
import { CLIENT_RULES } from "../rules/index.js";
import { type ClientFacts, ClientState, endsConnection } from "../tracking/state.js";
import { ClientLedger } from "./ledger.js";

/** Judges the client by its connection to one process of the agent. */
class ConnectionJudge {
  readonly state: ClientState;
  readonly ledger: ClientLedger;
  readonly #facts = new FactDispatcher<ClientFacts>();
  #at = 0;

  constructor(timeoutMs: number, live: boolean) {
    const state = new ClientState(new Conversation(timeoutMs, (this.#facts as FactDispatcher<WireFacts>).emit), live);
    this.state = state;
    this.ledger = new ClientLedger(state);
    this.#facts.add({
      request: (fact) => state.trackRequest(fact),
      notification: (fact) => state.trackNotification(fact),
      response: (fact) => state.trackResponse(fact),
      os: ({ line, record }) => {
        if (state.connected && endsConnection(record)) this.#facts.emit("left", { line });
        state.trackProcess(record);
      },
    });
    for (const rule of CLIENT_RULES) this.#facts.add(rule.check(this.ledger.checkerFor(rule)));
  }

  push(line: Line, record: TranscriptRecord): void {
    this.#at = record.at;
    // In a recording an answer may be slow, so it is missed only once the connection ends.
    const givesUp = record.from === "os" && (!this.state.live || record.event === "waited");
    if (givesUp && (record.event === "waited" || record.event === "exit" || endsConnection(record)))
      this.ledger.giveUp(record.at);
    this.state.conversation.push(line, record);
    this.ledger.endTests((isCleared) => isCleared(), true);
    this.ledger.closeMet();
  }

  finish(): Findings {
    if (!this.state.live) this.ledger.giveUp(this.#at);
    return this.ledger.findings;
  }
}

/** Judges a client. It may start the agent several times, and a record of the client's own process concerns each. */
export class ClientJudge implements SuiteJudge {
  readonly #settings: TranscriptSettings;
  readonly #findings = new Findings();
  readonly #connections = new Map<number | undefined, ConnectionJudge>();

  constructor(settings: TranscriptSettings) {
    this.#settings = settings;
  }

  push(line: Line, record: TranscriptRecord): void {
    const event = record.from === "os" ? record.event : "";
    if (event === "waited" || event.startsWith("client-")) {
      for (const connection of this.#connections.values()) connection.push(line, record);
      return;
    }
    if (event === "spawn") this.#close(record.process);
    this.#connection(record.process).push(line, record);
  }

  stateOf(process: number): ClientState {
    return this.#connection(process).state;
  }

  /** What the client still owes. */
  waits(at: number): Wait<Obligation>[] {
    return [...this.#connections.values()].flatMap(({ ledger }) => ledger.waits(at));
  }

  finish(): Findings {
    for (const process of [...this.#connections.keys()]) this.#close(process);
    return this.#findings;
  }

  #connection(process: number | undefined): ConnectionJudge {
    const { timeoutMs, header } = this.#settings;
    const connection = this.#connections.get(process) ?? new ConnectionJudge(timeoutMs, header?.check !== undefined);
    this.#connections.set(process, connection);
    return connection;
  }

  #close(process: number | undefined): void {
    const findings = this.#connections.get(process)?.finish();
    if (findings !== undefined) this.#findings.merge(findings);
    this.#connections.delete(process);
  }
}

export const CLIENT_JUDGING: Judging<ClientJudge> = {
  name: "acp-client",
  rules: CLIENT_RULES,
  wire: ACP,
  createJudge: (settings) => new ClientJudge(settings),
};
