import {
  agentLimitFields,
  COMMAND_FIELDS,
  DEFINITION_FIELDS,
  environment,
  fleetFields,
  limitFields,
  NATS_FIELDS,
  optional,
  strict,
  z,
  type zod,
} from "@turnwire/runtime/internal";
import { DURATION, millisecondsOf } from "../base/duration.js";

const WITH_UNIT = 'must be a time above 0, such as "500ms", "10s" or "20m"';
const path = z.string().min(1, "must not be empty");
const globs = z.array(z.string());
const withUnit = z.string(WITH_UNIT).regex(DURATION, WITH_UNIT).transform(millisecondsOf);
const above0 = z.int(WITH_UNIT).min(1, WITH_UNIT);
/** The key of a limit ends in Ms, so a bare number has a unit too. */
const time = z.union([above0, withUnit], WITH_UNIT).pipe(above0);

export const agentLimits = strict(optional(agentLimitFields(time)));
export const hostLimits = strict(optional(limitFields(time)));

const agent = strict({
  ...optional(COMMAND_FIELDS),
  thread: path.describe("A module that calls serve, to run in a thread").optional(),
  module: path.describe("A module whose default export is a handler, to run on the host's event loop").optional(),
  ...DEFINITION_FIELDS,
  limits: agentLimits.optional(),
})
  .refine((given) => [given.command, given.thread, given.module].filter(Boolean).length === 1, {
    error: "needs exactly one of command, thread and module",
  })
  .refine((given) => given.command !== undefined || (given.transport ?? given.cwd) === undefined, {
    error: "can have transport and cwd only with command",
  });

const subjectFields = {
  command: COMMAND_FIELDS.command,
  env: environment,
  cwd: path,
  timeout: withUnit.pipe(above0),
  runs: z.int().min(0),
  jobs: z.int().min(1),
  strict: z.boolean(),
  only: globs,
  skip: globs,
  require: globs,
  baseline: path.describe("A file of known violations, which are excused"),
};

const checkFields = { ...subjectFields, transport: z.enum(["stdio", "inbox"]) };

/** The shape of turnwire.config.json. */
export const configSchema = strict(
  optional({
    $schema: z.string(),
    version: z.literal(1, "must be 1. A file with a higher one needs a newer turnwire"),
    stateDir: path.describe("Where the agents are stored. Default: .turnwire"),
    transcripts: path.describe("A folder in which the host records a transcript of each agent"),
    agents: z.record(z.string(), agent).describe("The definitions, by name"),
    limits: hostLimits,
    autoApprove: z
      .boolean()
      .describe("Approve every plan, tool call and checkpoint. A question waits only if someone can answer"),
    nats: strict({ ...NATS_FIELDS, ...optional(fleetFields(time)) }).describe("Runs the agents on a fleet of nodes"),
    subjects: strict(
      optional({
        worker: strict(
          optional({
            ...checkFields,
            scripts: z.enum(["scripted", "model", "none"]),
            prompts: z.array(z.string()).describe("Your own prompts, which are sent with no test mode"),
            callTool: strict({ name: path, args: z.record(z.string(), z.unknown()).optional() }).describe(
              "A tool of the agent's that the loopback model calls",
            ),
            passEnv: z.array(path).describe("Variables that the worker gets with their real values"),
          }),
        ),
        host: strict(optional(checkFields)),
        "acp-agent": strict(
          optional({
            ...subjectFields,
            model: z.boolean().describe("False for an agent that can't call the loopback model"),
            shellTool: strict({ name: path, args: z.record(z.string(), z.unknown()).optional() }).describe(
              "The model's tool for commands. In its arguments, {command} stands for the command",
            ),
            authMethod: path.describe("One of the agent's authMethods, with which the kit logs in"),
            passEnv: z.array(path).describe("Variables that the agent gets with their real values"),
          }),
        ),
        "acp-client": strict(
          optional({
            ...subjectFields,
            passEnv: z.array(path).describe("Variables that the client gets with their real values"),
          }),
        ),
      }),
    ).describe("What each `check` command takes where no flag is given"),
  }),
);

export type Config = zod.output<typeof configSchema>;

/** The JSON Schema, for editors. */
export function configJsonSchema(): object {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
  return { ...schema, title: "turnwire.config.json", allowComments: true, allowTrailingCommas: true };
}
