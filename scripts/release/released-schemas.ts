// api/schemas.json holds the schemas of the last release, so that the comparison needs no registry and no git tag.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "../run-step.js";
import { breakingChanges, type Schema, withoutProse } from "./compare-schemas.js";

export interface Snapshot {
  /** Of this file's format. */
  version: 1;
  release: string;
  schemas: Record<string, Schema>;
}

const FILE = join(ROOT, "api/schemas.json");

const readJson = <Value>(file: string): Value => JSON.parse(readFileSync(file, "utf8"));

export const releasedSchemas = (): Snapshot => readJson(FILE);

export function currentSchemas(): Snapshot {
  const folder = join(ROOT, "packages/protocol/schemas/v1");
  const files = new Map(readdirSync(folder).map((file) => [basename(file, ".json"), join(folder, file)]));
  files.set("config", join(ROOT, "packages/cli/config.schema.json"));
  return {
    version: 1,
    release: readJson<{ version: string }>(join(ROOT, "packages/protocol/package.json")).version,
    schemas: Object.fromEntries([...files].map(([name, file]) => [name, withoutProse(readJson(file))])),
  };
}

/** The places where a release's schemas differed from its own specification, as the comparison words their fixes. */
const CORRECTIONS: Record<string, string[]> = {
  "0.0.0": [
    'event(type=turn.started).payload.step: the type "number" is new, and old readers refuse it',
    "event(type=turn.started).payload.step: minimum was 0, and is none",
    "event(type=turn.started).payload.step: maximum was 9007199254740991, and is none",
    'event(type=turn.started): the shape must now be [{"required":["turn_id"]},{"properties":{"payload":{"required":["nested_turn"],"properties":{"nested_turn":{"const":true}}}}}]',
    "event(type=turn.result).turn_id: it is now required",
    "event(type=turn.failed).turn_id: it is now required",
    "event(type=agent.idle).turn_id: it is now required",
    'turn.started.step: the type "number" is new, and old readers refuse it',
    "turn.started.step: minimum was 0, and is none",
    "turn.started.step: maximum was 9007199254740991, and is none",
  ],
};

/** The changes since a release that break it. */
export function breaksSince(released: Snapshot, current: Snapshot): string[] {
  const corrections = CORRECTIONS[released.release] ?? [];
  return breakingChanges(released.schemas, current.schemas).filter((change) => !corrections.includes(change));
}

/** What the snapshot should become. Renewing can't excuse a break, and changes nothing until the next version. */
export function renewed(released: Snapshot, current: Snapshot): Snapshot {
  const broken = breaksSince(released, current);
  if (broken.length > 0) throw new Error(`These changes break ${released.release}:\n${broken.join("\n")}`);
  return current.release === released.release ? released : current;
}

export function writeSnapshot({ version, release, schemas }: Snapshot): void {
  const lines = Object.entries(schemas).map(([name, schema]) => `${JSON.stringify(name)}:${JSON.stringify(schema)}`);
  writeFileSync(FILE, `{"version":${version},"release":"${release}","schemas":{\n${lines.join(",\n")}\n}}\n`);
}
