import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { TRANSITIONS } from "../../../src/core/agent/machine.js";

const PAGE = fileURLToPath(new URL("../../../../../ARCHITECTURE.md", import.meta.url));
const BLOCK = /(?<=<!-- machine:start -->).*(?=<!-- machine:end -->)/s;

function diagramOf(transitions) {
  const moves = Object.entries(transitions).flatMap(([from, targets]) =>
    Object.entries(targets).map(([to, inputs]) => `  ${from} --> ${to}: ${inputs.join(", ")}`),
  );
  return ["```mermaid", "stateDiagram-v2", `  [*] --> ${Object.keys(transitions)[0]}`, ...moves, "```"].join("\n");
}

test("ARCHITECTURE.md shows the machine's transitions (vitest -u renews the diagrams)", async () => {
  const page = readFileSync(PAGE, "utf8");
  const block = [
    "The life of an agent's worker. Each arrow names the inputs that can cause it:",
    diagramOf(TRANSITIONS.process),
    "The delivery of the first turn in an agent's queue. After a turn's outcome, the next turn is `unsent`:",
    diagramOf(TRANSITIONS.delivery),
  ];
  expect(page).toMatch(BLOCK);
  await expect(page.replace(BLOCK, `\n${block.join("\n\n")}\n`)).toMatchFileSnapshot(PAGE);
});
