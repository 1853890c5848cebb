// Writes the specification's rule pages from the kit's own rules.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type RuleInfo, rules } from "@turnwire/conformance";

export const RULES_FOLDER = new URL("../packages/protocol/spec/rules/", import.meta.url);
const NOTICE = "<!-- Generated from the kit's rules by `npm run generate`. -->";

const areaOf = ({ id }: RuleInfo): string => id.slice(0, id.indexOf(":"));

const subjectsOf = (side = ""): string => `${side.replace("acp-", "ACP ")}s`;

function section(rule: RuleInfo): string {
  const facts = [
    `**${rule.level}**, for ${subjectsOf(rule.side)}`,
    rule.capability === undefined ? "" : ` with the capability \`${rule.capability}\``,
    rule.feature === undefined ? "" : ` with the [feature](../drivers.md#the-greeting) \`${rule.feature}\``,
    ".",
    rule.needsScripts ? " A live check needs [scripts](../scripts.md) for it." : "",
    rule.needsModel ? " Only [the loopback model](../scripts.md#the-loopback-model) can see it." : "",
    rule.needs === undefined ? "" : ` A live check needs ${rule.needs}.`,
    rule.spec === undefined ? "" : ` See [the specification](${rule.spec}).`,
  ];
  return `## ${rule.id}\n\n${facts.join("")}\n\n${rule.text}\n\n*Fix:* ${rule.hint}\n`;
}

/** The text of every page, by file name. */
export function rulePages(): Map<string, string> {
  const areas = [...new Set(rules.map(areaOf))].map((area) => ({
    area,
    own: rules.filter((rule) => areaOf(rule) === area),
  }));
  const names = (own: RuleInfo[]): string =>
    own.map(({ id, level }) => `\`${id.split(":")[1]}\`${level === "SHOULD" ? "\\*" : ""}`).join(", ");
  const index = [
    `${NOTICE}\n\n# Rules\n`,
    "A rule's id is `area:name`, and never changes. An asterisk marks a SHOULD; the others are MUSTs.\n",
    "| Area | For | Rules |\n|---|---|---|",
    ...areas.map(({ area, own }) => `| [${area}](${area}.md) | ${subjectsOf(own[0]?.side)} | ${names(own)} |`),
  ];
  return new Map([
    ["README.md", `${index.join("\n")}\n`],
    ...areas.map(({ area, own }): [string, string] => [
      `${area}.md`,
      `${NOTICE}\n\n# Rules: ${area}\n\n${own.map(section).join("\n")}`,
    ]),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  rmSync(RULES_FOLDER, { recursive: true, force: true });
  mkdirSync(RULES_FOLDER, { recursive: true });
  for (const [name, text] of rulePages()) writeFileSync(new URL(name, RULES_FOLDER), text);
}
