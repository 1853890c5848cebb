// What differs between the workers that `init` writes. Their sources are in dist/templates.
import { PACKAGES_FOLDER } from "./packages.js";

export type Language = "ts" | "python" | "go";

export interface Starter {
  /** Where the user's agent goes. */
  agent: string;
  /** Lines for .gitignore. */
  ignored: string[];
  /** The workflow's steps that provide the language, as YAML. */
  setUp: string[];
  /** Shell commands that build it, in its folder. */
  build: string[];
  /** The program that runs it, if it isn't one itself. A path is relative to its folder. */
  interpreter?: string;
  /** The file to run, in its folder. */
  entry: string;
}

export const STARTERS: Record<Language, Starter> = {
  ts: {
    agent: "worker.ts",
    ignored: ["node_modules/", "dist/"],
    setUp: [],
    build: ["npm install", "npm run build"],
    interpreter: "node",
    entry: "dist/worker.js",
  },
  python: {
    agent: "worker.py",
    ignored: [".venv/", "__pycache__/"],
    setUp: ["- uses: actions/setup-python@v6", "  with:", '    python-version: "3.x"'],
    build: ["python3 -m venv .venv", ".venv/bin/python -m pip install -r requirements.txt"],
    interpreter: ".venv/bin/python",
    entry: "worker.py",
  },
  go: {
    agent: "agent.go",
    ignored: ["/worker"],
    setUp: ["- uses: actions/setup-go@v6", "  with:", "    go-version: stable", "    cache: false"],
    build: ["go build -o worker ."],
    entry: "worker",
  },
};

/** The way in which the worker runs the kit's scripts is fixed, so that a CI check can't pass by checking less. */
const GATE = "check worker --strict --scripts scripted";

/**
 * Returns the command that starts the worker. `prefix` is the path from the working directory to the worker's folder.
 */
export function commandOf({ interpreter, entry }: Starter, prefix = ""): string[] {
  const inFolder = (file: string): string => `${prefix.startsWith("-") ? "./" : ""}${prefix}${file}`;
  const path = inFolder(entry);
  if (interpreter === undefined) return [/^\.?\//.test(path) ? path : `./${path}`];
  return [interpreter.includes("/") ? inFolder(interpreter) : interpreter, path];
}

/** The TypeScript worker's package.json. `tarballs` gives each of our packages its file. */
export function manifest(tarballs: ReadonlyMap<string, string>): string {
  const local = (...names: string[]): object =>
    Object.fromEntries(names.map((name) => [name, `file:${PACKAGES_FOLDER}/${tarballs.get(name)}`]));
  const fields = {
    name: "worker",
    private: true,
    type: "module",
    scripts: { build: "tsc", test: `tsc && turnwire ${GATE} -- ${commandOf(STARTERS.ts).join(" ")}` },
    dependencies: local("@turnwire/protocol", "@turnwire/runtime"),
    devDependencies: {
      ...local("@turnwire/conformance", "turnwire"),
      "@types/node": "^20.19.0",
      typescript: "~6.0.3",
    },
  };
  return `${JSON.stringify(fields, null, 2)}\n`;
}

/** A GitHub workflow that checks the worker at each push. */
export function workflow(language: Language): string {
  const starter = STARTERS[language];
  const check = `turnwire ${GATE} --format github -- ${commandOf(starter).join(" ")}`;
  const commands =
    language === "ts"
      ? [...starter.build, `npx --no ${check}`]
      : [`npm install --global ./${PACKAGES_FOLDER}/*.tgz`, ...starter.build, check];
  const steps = [...starter.setUp, ...commands.map((command) => `- run: ${command}`)];
  return `# turnwire comes from the tarballs in ${PACKAGES_FOLDER}/, so commit those too.
# The check runs your agent against a local model, so this job needs no key. Add prompts of your own with --prompt.
name: turnwire
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
${steps.map((line) => `      ${line}\n`).join("")}`;
}
