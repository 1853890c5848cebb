import type { TranscriptRecord } from "@turnwire/protocol/files";
import { FactDispatcher } from "../../engine/dispatcher.js";
import type { Line, Lines } from "../../engine/evidence.js";
import type { Findings } from "../../engine/findings.js";
import type { Judging, SuiteJudge, TranscriptSettings } from "../../engine/judge.js";
import { Ledger, type OpenObligation } from "../../engine/ledger.js";
import { ACP } from "../acp/wire.js";
import { AGENT_RULES } from "./rules/index.js";
import type { AgentBlame, AgentObligation, Target } from "./rules/rule.js";
import type { AgentFacts, AgentState, Turn } from "./tracking/state.js";
import { Tracker } from "./tracking/tracker.js";

/** A rule that is being tested on a turn is suspected only for the faults that name that turn as their target. */
class AgentLedger extends Ledger<AgentState, Target, AgentObligation, AgentBlame> {
  /** Passes the tests that were waiting for a turn on to this one. */
  beginTurn(turn: Turn): void {
    this.tests = this.tests
      .filter(({ ended }) => !ended)
      .map((test) => (test.target === "next-turn" ? { ...test, target: turn } : test));
  }

  /** Drops what an agent no longer owes once it has been told to stop. */
  stop(): void {
    this.open = this.open.filter(({ obligation }) => obligation.outlastsStop);
  }

  /** Blames an exit that nobody has asked for on the oldest thing that the agent still owed. */
  exit(line: Line, unasked: boolean): void {
    const owed = unasked ? this.open.find(({ obligation }) => !obligation.aside) : undefined;
    if (owed !== undefined) {
      const { from, expected } = owed.obligation;
      const tested = this.tests.filter(({ ended }) => !ended).map(({ rule }) => rule);
      const suspects = new Set([...tested, ...this.suspectsIfMissed(owed), "acp-exit:stays-up"]);
      this.report([...suspects], `Expected ${expected}, but the agent exited.`, line, [from]);
    }
    this.open = [];
    this.tests = [];
  }

  protected override violate(rule: string, detail: string, offending: Line, context: Lines, blame?: AgentBlame): void {
    this.report(this.#suspects(rule, blame), detail, offending, context);
  }

  protected override suspectsIfMissed({ rule, obligation }: OpenObligation<AgentObligation>): string[] {
    return this.#suspects(rule, obligation);
  }

  protected override waitedMs({ obligation }: OpenObligation<AgentObligation>, at: number): number {
    return at - (obligation.since?.() ?? obligation.from.record.at);
  }

  #suspects(rule: string, { target, also = [] }: AgentBlame = {}): string[] {
    const tested = this.tests.filter(
      (test) => !test.ended && target !== undefined && (test.target === target || test.target === "next-turn"),
    );
    return [...new Set([...tested.map((test) => test.rule), rule, ...also, ...this.possibleCauses])];
  }
}

/** Judges an ACP agent by one transcript, which may span several of its processes. */
export class AgentJudge implements SuiteJudge {
  readonly state: AgentState;
  readonly ledger: AgentLedger;
  /** The kit records every signal that it sends. In any other recording, an exit may have been asked for. */
  readonly #isLive: boolean;

  constructor({ header, timeoutMs }: TranscriptSettings) {
    const facts = new FactDispatcher<AgentFacts>();
    const tracker = new Tracker(timeoutMs, header?.check?.scripts === "model", facts.emit);
    const ledger = new AgentLedger(tracker.state);
    this.state = tracker.state;
    this.ledger = ledger;
    this.#isLive = header?.check !== undefined;
    facts.add(tracker.handlers);
    facts.add({ prompt: ({ turn }) => ledger.beginTurn(turn) });
    for (const rule of AGENT_RULES) facts.add(rule.check(ledger.checkerFor(rule)));
    facts.add({
      turnEnd: ({ turn, end }) => ledger.endTests((target) => target === turn, end.stopReason === "end_turn"),
    });
  }

  push(line: Line, record: TranscriptRecord): void {
    const event = record.from === "os" ? record.event : undefined;
    if (event === "waited" || event === "disconnect" || event === "signal") this.ledger.giveUp(record.at);
    this.state.conversation.push(line, record);
    this.ledger.closeMet();
    if (this.state.stop !== undefined) this.ledger.stop();
    if (event === "exit") this.ledger.exit(line, this.#isLive && this.state.stop === undefined);
  }

  finish(): Findings {
    return this.ledger.findings;
  }
}

export const AGENT_JUDGING: Judging<AgentJudge> = {
  name: "acp-agent",
  rules: AGENT_RULES,
  wire: ACP,
  createJudge: (settings) => new AgentJudge(settings),
};
