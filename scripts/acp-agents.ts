// Checks real ACP agents, each in a network namespace that has only loopback, with an empty environment and HOME.
// Usage: npm run acp-agents -- --from FOLDER [--out FOLDER] [--replay FILE] [NAME...] [-- FLAGS OF THE CHECK...]
// FOLDER has the agents and Node 22 in its node_modules. docs/acp-results.md names their packages.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Report } from "@turnwire/conformance";
import { runIsolated } from "./isolated.js";

const given = process.argv.slice(2);
const flags = given.includes("--") ? given.splice(given.indexOf("--")).slice(1) : [];
const { values, positionals: names } = parseArgs({
  args: given,
  allowPositionals: true,
  options: { from: { type: "string" }, out: { type: "string" }, replay: { type: "string" } },
});
if (values.from === undefined) throw new Error("--from needs the folder in which the agents are installed.");
const programs = resolve(values.from, "node_modules/.bin");
const out = resolve(values.out ?? ".turnwire/acp-agents");
mkdirSync(out, { recursive: true });

const geminiSettings = join(out, "gemini-settings.json");
writeFileSync(
  geminiSettings,
  JSON.stringify({
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
  }),
);

/** Each agent is set up to use the loopback model, to ask before it runs a command, and to leave the network alone. */
const AGENTS: Record<string, { command: string[]; env: Record<string, string> }> = {
  opencode: {
    command: ["opencode", "acp"],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: {
          loopback: { npm: "@ai-sdk/openai-compatible", options: { baseURL: "{model_url}" }, models: { any: {} } },
        },
        model: "loopback/any",
        permission: { bash: "ask" },
        autoupdate: false,
        share: "disabled",
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    },
  },
  claude: {
    command: ["claude-agent-acp"],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_TELEMETRY: "1", DISABLE_AUTOUPDATER: "1" },
  },
  gemini: {
    command: ["gemini", "--acp", "--model", "gemini-2.5-flash"],
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_CLI_SYSTEM_SETTINGS_PATH: geminiSettings },
  },
  codex: {
    command: ["codex-acp"],
    env: {
      CODEX_CONFIG: JSON.stringify({
        // The default model runs commands from JavaScript, and has no shell tool.
        model: "any",
        model_provider: "loopback",
        model_providers: {
          loopback: { name: "loopback", base_url: "{model_url}", env_key: "OPENAI_API_KEY", wire_api: "responses" },
        },
        analytics: { enabled: false },
        feedback: { enabled: false },
        check_for_update_on_startup: false,
      }),
      MODEL_PROVIDER: "loopback",
      INITIAL_AGENT_MODE: "read-only",
      NO_BROWSER: "1",
    },
  },
  qwen: { command: ["qwen", "--acp", "--auth-type", "openai"], env: { OPENAI_MODEL: "any" } },
};

const isolated = (args: string[]): number | null => runIsolated(args, { programs, cwd: out });

if (values.replay !== undefined) process.exit(isolated(["replay", resolve(values.replay), ...flags]) ?? 2);

const rows: string[] = [];
for (const name of names.length > 0 ? names : Object.keys(AGENTS)) {
  const agent = AGENTS[name];
  if (agent === undefined) throw new Error(`There is no agent ${name}. There are: ${Object.keys(AGENTS).join(", ")}.`);
  const env = Object.entries({ HOME: "{state_dir}", ...agent.env }).map(([key, value]) => `--env=${key}=${value}`);
  const files = [`--replay-dir=${name}`, `--report=json=${name}/report.json`, `--report=html=${name}/report.html`];
  const started = performance.now();
  const status = isolated(["check", "acp-agent", ...env, ...files, ...flags, "--", ...agent.command]);
  const seconds = Math.round((performance.now() - started) / 1000);
  const file = join(out, name, "report.json");
  if ((status !== 0 && status !== 1) || !existsSync(file)) {
    rows.push(`| ${name} | It could not be judged. | | | |`);
    process.exitCode = 2;
    continue;
  }
  const { acp, rules }: Report = JSON.parse(readFileSync(file, "utf8"));
  const broken = (wanted: string): string =>
    rules
      .flatMap(({ id, level, verdict }) => (verdict === "violated" && level === wanted ? `\`${id}\`` : []))
      .join(", ");
  rows.push(
    `| ${acp?.agent ?? name} | ${acp?.versions.join(", ")} | ${broken("MUST")} | ${broken("SHOULD")} | ${seconds} |`,
  );
}
console.log(["\n| Agent | ACP | Broken MUST | Broken SHOULD | Seconds |", "|---|---|---|---|---|", ...rows].join("\n"));
