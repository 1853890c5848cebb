import type { ShellTool } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../base/json.js";

const PLACEHOLDER = "{command}";
const SHELL_NAME = /(^|[^a-z])(bash|shell|sh|terminal|exec|execute|command|cmd)([^a-z]|$)/;
const COMMAND_FIELDS = ["command", "cmd", "commands", "command_line", "commandLine", "CommandLine", "script"];
/** A value for each other required argument. A number is most often a time limit, which should be long. */
const FILLERS = new Map<unknown, unknown>([
  ["boolean", false],
  ["integer", 120],
  ["number", 120],
  ["array", []],
  ["object", {}],
]);

interface OfferedTool {
  readonly name: string;
  readonly schema: object;
}

/** The agent's shell tool, with `{command}` in its arguments. `given` is what the user has said about it. */
export function findShellTool(offered: readonly OfferedTool[], given?: ShellTool): Required<ShellTool> | undefined {
  const candidates = offered.filter(({ name }) =>
    given === undefined ? SHELL_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase()) : name === given.name,
  );
  // An agent may also have a tool for commands in the background, whose name is most likely the longer one.
  for (const { name, schema } of candidates.toSorted((a, b) => a.name.length - b.name.length)) {
    const args = given?.args !== undefined && namesCommand(given.args) ? given.args : argumentsFor(fieldsOf(schema));
    if (args !== undefined) return { name, args: { ...args, ...given?.args } };
  }
  return undefined;
}

function namesCommand(args: object): boolean {
  return JSON.stringify(args).includes(PLACEHOLDER);
}

function argumentsFor({ properties, required }: Fields): object | undefined {
  const fields = fieldsOf(properties);
  const typeOf = (name: string): string => String([fieldsOf(fields[name]).type].flat()[0]).toLowerCase();
  const field = COMMAND_FIELDS.find((name) => name in fields);
  if (field === undefined) return undefined;
  const filler = (name: string): unknown => {
    const { default: usual, enum: choices } = fieldsOf(fields[name]);
    if (/^(cwd|cd|workdir)$|dir(ectory|_path)?$/i.test(name)) return ".";
    if (/timeout.*(ms|milli)/i.test(name)) return 120_000;
    return usual ?? [choices].flat()[0] ?? FILLERS.get(typeOf(name)) ?? "Run a harmless test command";
  };
  const others = (Array.isArray(required) ? required.map(String) : []).map((name) => [name, filler(name)]);
  const list = field === "commands" ? [PLACEHOLDER] : ["sh", "-c", PLACEHOLDER];
  return { ...Object.fromEntries(others), [field]: typeOf(field) === "array" ? list : PLACEHOLDER };
}

/** The tool's arguments for one command. */
export function withCommand(args: object, command: string): object {
  return JSON.parse(JSON.stringify(args), (_, value) =>
    typeof value === "string" ? value.replaceAll(PLACEHOLDER, () => command) : value,
  );
}
