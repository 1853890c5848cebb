import type { Line, Lines } from "../../../engine/evidence.js";
import { Ledger } from "../../../engine/ledger.js";
import type { Obligation } from "../../../engine/rule.js";
import type { ClientBlame, Hurdle } from "../rules/rule.js";
import type { ClientState } from "../tracking/state.js";

/** The ledger of one connection. A hurdle can explain a client that hangs or leaves, but not a malformed message. */
export class ClientLedger extends Ledger<ClientState, Hurdle, Obligation, ClientBlame> {
  protected override violate(rule: string, detail: string, offending: Line, context: Lines, blame?: ClientBlame): void {
    const own = [...new Set([rule, ...(blame?.also ?? []), ...this.possibleCauses])];
    this.report(blame?.afterHurdle ? this.suspects(rule, blame.also) : own, detail, offending, context);
  }
}
