import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Baseline, validateFile } from "@turnwire/protocol/files";
import { causeOf, InputError } from "../base/input-error.js";
import { fieldsOf } from "../base/json.js";
import { readJsonFile } from "../base/user-files/json-file.js";
import { assertFolderWritable, assertWritable, realPathOf } from "../base/user-files/writable.js";

/** Reads a baseline that must be there. */
export function readBaseline(file: string): Baseline {
  const value = existsSync(file) ? readJsonFile(file, "baseline").value : undefined;
  if (value !== undefined) return checked(value, file);
  const state = existsSync(file) ? "is empty" : "doesn't exist";
  throw new InputError(`The baseline ${file} ${state}. Add --update-baseline to write it.`);
}

/** Reads a baseline that is to be rewritten, and refuses one that can't be without loss. Undefined if it is new. */
export function readForUpdate(file: string): Baseline | undefined {
  writing(file, () => {
    assertWritable(file);
    assertFolderWritable(file);
  });
  if (!existsSync(file)) return undefined;
  if (!statSync(file).isFile()) throw new InputError(`Can't write the baseline ${file}: it is not a regular file.`);
  const { value, hasComments } = readJsonFile(file, "baseline");
  const baseline = value === undefined ? undefined : checked(value, file);
  if (!hasComments) return baseline;
  throw new InputError(`${file} has comments, which --update-baseline would lose. Move them into the reasons.`);
}

/** Replaces the file in one step, so that a full disk or a crash leaves the old one. */
export function writeBaseline(file: string, baseline: Baseline): void {
  writing(file, () => {
    const target = realPathOf(file);
    const draft = `${target}.${process.pid}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    try {
      writeFileSync(draft, `${JSON.stringify(baseline, null, 2)}\n`, { flush: true });
      if (existsSync(target)) chmodSync(draft, statSync(target).mode);
      renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

function checked(value: unknown, file: string): Baseline {
  const { format, version } = fieldsOf(value);
  if (format !== "turnwire-baseline")
    throw new InputError(`${file} is not a baseline: it has no "format": "turnwire-baseline".`);
  if (typeof version === "number" && version > 1)
    throw new InputError(`${file} has format version ${version}. Upgrade turnwire to read it.`);
  const baseline = validateFile("baseline", value);
  if (baseline.ok) return baseline.value;
  const example = baseline.message.startsWith("rules") ? ' An entry looks like "cancel:early": {"reason": "why"}.' : "";
  throw new InputError(`${file}: ${baseline.message}.${example}`);
}

function writing(file: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw new InputError(`Can't write the baseline ${file}: ${causeOf(error)}.`);
  }
}
