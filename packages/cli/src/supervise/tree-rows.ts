import type { AgentInfo } from "@turnwire/runtime";

/** An agent, and the lines that lead to it from its root. */
export interface TreeRow {
  agent: AgentInfo;
  branch: string;
}

/** Orders the agents so that each parent is followed by its children. */
export function treeRows(agents: AgentInfo[]): TreeRow[] {
  const ids = new Set(agents.map(({ id }) => id));
  const children = new Map<string | undefined, AgentInfo[]>();
  for (const agent of agents) {
    const parent = ids.has(agent.parent ?? "") ? agent.parent : undefined;
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(agent);
  }
  const below = (parent: string, trunk: string): TreeRow[] =>
    (children.get(parent) ?? []).flatMap((agent, index, { length }) => {
      const [branch, stem] = index === length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
      return [{ agent, branch: trunk + branch }, ...below(agent.id, trunk + stem)];
    });
  return (children.get(undefined) ?? []).flatMap((agent) => [{ agent, branch: "" }, ...below(agent.id, "")]);
}
