import type { Command } from "commander";
import { type Format, formatOption } from "../base/flags.js";

export function defineRules(program: Command): void {
  program
    .command("rules")
    .description("list the rules, or explain some")
    .argument("[id]", "a rule's id, or an area such as cancel")
    .addOption(formatOption())
    .action(async (id: string | undefined, { format }: { format: Format }) => {
      const { rules } = await import("@turnwire/conformance");
      const { InputError, wrap } = await import("@turnwire/conformance/internal");
      const { json } = await import("../output/json.js");
      const area = id?.replace(/:?\*?$/, "");
      const chosen = rules.filter((rule) => !area || rule.id === id || rule.id.startsWith(`${area}:`));
      if (chosen.length === 0) throw new InputError(`There is no rule or area ${id}. "turnwire rules" lists them.`);
      const width = Math.max(60, Math.min(process.stdout.columns || 100, 140));
      const explain = (rule: (typeof rules)[number]): string => {
        const needs = [
          rule.capability && `the capability ${rule.capability}`,
          rule.feature && `a host with the feature ${rule.feature}`,
          rule.needsScripts && "a worker that acts out scripts",
          rule.needsModel && `${rule.side === "worker" ? "a worker" : "an agent"} that calls the loopback model`,
          rule.needs,
        ].filter(Boolean);
        const paragraphs = [
          rule.text,
          `Fix: ${rule.hint}`,
          ...(needs.length > 0 ? [`Needs: ${needs.join(", and ")}.`] : []),
          ...(rule.spec === undefined ? [] : [`See: ${rule.spec}`]),
        ];
        return `${rule.id} (${rule.level}, ${rule.side})\n${paragraphs
          .flatMap((text) => wrap(text, width - 2))
          .map((line) => `  ${line}\n`)
          .join("")}`;
      };
      const idWidth = Math.max(...rules.map((rule) => rule.id.length));
      const list = (rule: (typeof rules)[number]): string => {
        const [first, more] = wrap(rule.text, width - idWidth - 10);
        return `${rule.id.padEnd(idWidth)} ${rule.level.padEnd(6)} ${first}${more === undefined ? "" : " …"}\n`;
      };
      process.stdout.write(
        format === "json"
          ? json(chosen)
          : id === undefined
            ? chosen.map(list).join("")
            : chosen.map(explain).join("\n"),
      );
    });
}
