import type { AcpClientScenario } from "@turnwire/protocol/files";
import { type Blame, type Checker, type Obligation, type Rule, rulesFor } from "../../../engine/rule.js";
import type { ClientFacts, ClientState } from "../tracking/state.js";

/** Something hard that the agent has done, such as writing a very long line. It says whether the client has got past it. */
export type Hurdle = () => boolean;

export interface ClientBlame extends Blame {
  /** The fault is one that a hurdle may have caused. A missed obligation always is. */
  afterHurdle?: boolean;
}

export type ClientChecker = Checker<ClientState, Hurdle, Obligation, ClientBlame>;
export type ClientRule = Rule<ClientChecker, ClientFacts, AcpClientScenario>;

export const clientRules = rulesFor<ClientRule>("acp-client");
