import type { Caller, CallerContext } from "../base/caller.js";
import type { AgentSpec } from "../core/agent/state.js";

/** The fields that identify an agent and its tree. An agent that has not been spawned yet has only some of them. */
export type AgentIdentity = Partial<
  Pick<AgentSpec, "id" | "name" | "definition" | "ancestors" | "caller" | "coordinator">
>;

/**
 * The settings of the `turnwire` command on whose behalf a tree runs. `env` is absent if no such command has addressed
 * the tree since this host opened.
 */
export type TreeSettings = Partial<CallerContext> & { rootName?: string };

/** Remembers, for each tree, the settings of the `turnwire` command that it runs for. */
export class Callers {
  readonly #introduced = new Map<string, CallerContext>();
  readonly #specOf: (id: string) => AgentSpec | undefined;

  constructor(specOf: (id: string) => AgentSpec | undefined) {
    this.#specOf = specOf;
  }

  /**
   * Records the command that a tree runs for. A variable that this command lacks keeps its earlier value, since a
   * follow-up may come from another shell.
   */
  introduce(rootId: string, introduction: CallerContext): void {
    const env = { ...this.#introduced.get(rootId)?.env, ...introduction.env };
    this.#introduced.set(rootId, { ...introduction, env });
  }

  forget(rootId: string): void {
    this.#introduced.delete(rootId);
  }

  of(member: AgentIdentity): TreeSettings {
    const rootId = member.ancestors?.[0];
    const root = rootId === undefined ? member : this.#specOf(rootId);
    const introduced = this.#introduced.get(rootId ?? member.id ?? "");
    const stored = root?.caller;
    if (introduced === undefined) return { caller: stored, rootName: root?.name };
    const given = introduced.caller;
    const caller: Caller = {
      cwd: stored?.cwd ?? given.cwd,
      config: given.config ?? stored?.config,
      transcripts: stored?.transcripts ?? given.transcripts,
      flags: stored?.flags ?? given.flags,
    };
    return { ...introduced, caller, rootName: root?.name };
  }
}
