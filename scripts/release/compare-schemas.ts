// Within version 1, changes only add. A keyword that this file doesn't know may not change at all.
import { isDeepStrictEqual } from "node:util";

/** The keywords that are compared by their meaning. */
export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
  if?: Schema;
  then?: Schema;
}

/** `narrows`: something that was valid no longer is. `widens`: an old reader would refuse something that now is. */
interface Change {
  path: string;
  what: string;
  effect: "narrows" | "widens";
}

/** Only turnwire reads these, so a newer one may accept more. Others' programs read all the rest. */
const READ_BY_US = /^(config|baseline|replay|host-replay|acp-.*)$/;

/** One line for each change that would break a peer, a tool or a stored file. Both hold schemas by name. */
export function breakingChanges(released: Record<string, Schema>, current: Record<string, Schema>): string[] {
  return Object.entries(released).flatMap(([name, before]) => {
    const after = current[name];
    if (after === undefined) return [`${name}: the schema is gone`];
    return compare(withoutProse(before), withoutProse(after), name)
      .filter(({ effect }) => effect === "narrows" || !READ_BY_US.test(name))
      .map(({ path, what }) => `${path}: ${what}`);
  });
}

/** Drops ids, titles and descriptions, but not a field that has one of those names. */
export function withoutProse(schema: Schema): Schema {
  const inside = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inside) : typeof value === "object" ? withoutProse(value as Schema) : value;
  const kept = Object.entries(schema).flatMap(([keyword, value]): [string, unknown][] => {
    if (/^(\$id|title|description|\$comment|examples)$/.test(keyword)) return [];
    if (keyword === "properties")
      return [[keyword, Object.fromEntries(Object.entries(value as object).map(([name, s]) => [name, inside(s)]))]];
    const holdsSchemas = /^(items|additionalProperties|propertyNames|(all|any|one)Of|not|if|then|else)$/.test(keyword);
    return [[keyword, holdsSchemas ? inside(value) : value]];
  });
  return Object.fromEntries(kept);
}

const narrows = (path: string, what: string): Change => ({ path, what, effect: "narrows" });
const widens = (path: string, what: string): Change => ({ path, what, effect: "widens" });
const show = (value: unknown): string => JSON.stringify(value) ?? "none";
const lacking = <Item>(items: Item[], others: Item[]): Item[] =>
  items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));
const valuesOf = (schema: Schema): unknown[] | undefined => ("const" in schema ? [schema.const] : schema.enum);
const typesOf = ({ type }: Schema): string[] | undefined =>
  type === undefined ? undefined : [type].flat().flatMap((name) => (name === "number" ? [name, "integer"] : name));

const UNDERSTOOD = /^(type|const|enum|required|properties|additionalProperties|items|anyOf|allOf)$/;

/** `newTags` are the values that may be new here, because each comes with a variant of its own. */
function compare(before: Schema, after: Schema, path: string, newTags: unknown[] = []): Change[] {
  if (isDeepStrictEqual(before, after)) return [];
  const others = [...new Set(Object.keys({ ...before, ...after }))].filter((keyword) => !UNDERSTOOD.test(keyword));
  return [
    ...compareAllowed(typesOf(before), typesOf(after), path, "type"),
    ...compareAllowed(valuesOf(before), valuesOf(after) && lacking(valuesOf(after) ?? [], newTags), path, "value"),
    ...compareFields(before, after, path),
    ...compare(before.items ?? {}, after.items ?? {}, `${path}[]`),
    ...compareAlternatives(before.anyOf, after.anyOf, path),
    ...compareVariants(before, after, path),
    ...compareParts(before.allOf ?? [], after.allOf ?? [], path),
    ...others.flatMap((keyword) => compareKeyword(keyword, before[keyword], after[keyword], path)),
  ];
}

/** Without a list, anything is allowed. */
function compareAllowed(
  before: unknown[] | undefined,
  after: unknown[] | undefined,
  path: string,
  noun: string,
): Change[] {
  if (before === undefined) return after === undefined ? [] : [narrows(path, `the ${noun} must now be ${show(after)}`)];
  if (after === undefined) return [widens(path, `any ${noun} is now allowed`)];
  return [
    ...lacking(before, after).map((item) => narrows(path, `the ${noun} ${show(item)} is no longer allowed`)),
    ...lacking(after, before).map((item) =>
      widens(path, `the ${noun} ${show(item)} is new, and old readers refuse it`),
    ),
  ];
}

function compareFields(before: Schema, after: Schema, path: string): Change[] {
  const [was, is] = [before.required ?? [], after.required ?? []];
  const [rest = true, newRest = true] = [before.additionalProperties, after.additionalProperties];
  const changes = [
    ...lacking(is, was).map((name) => narrows(`${path}.${name}`, "it is now required")),
    ...lacking(was, is).map((name) => widens(`${path}.${name}`, "it is no longer required, and old readers need it")),
  ];
  for (const name of Object.keys({ ...before.properties, ...after.properties })) {
    const [old, field, at] = [before.properties?.[name], after.properties?.[name], `${path}.${name}`];
    if (field === undefined) changes.push(narrows(at, "the field is gone"));
    else if (old !== undefined) changes.push(...compare(old, field, at, newTagsOf(before, after, name)));
    else if (rest === false) changes.push(widens(at, "it is new, in an object that old readers keep closed"));
    else if (rest !== true) changes.push(...compare(rest, field, at));
  }
  if (rest !== false && newRest !== false)
    changes.push(...compare(rest === true ? {} : rest, newRest === true ? {} : newRest, `${path}.*`));
  else if (rest !== false) changes.push(narrows(path, "unknown fields are now refused"));
  else if (newRest !== false) changes.push(widens(path, "unknown fields are now allowed"));
  return changes;
}

/** The variants of a tagged union: a branch of `allOf` for each value of the tag, by the label `tag=value`. */
function variantsOf(parts: Schema[]): Map<string, { tag: string; value: unknown; shape: Schema }> {
  return new Map(
    parts.filter(isVariant).flatMap((part) => {
      const [tag = "", values = {}] = Object.entries(part.if?.properties ?? {})[0] ?? [];
      return (valuesOf(values) ?? []).map((value) => [`${tag}=${value}`, { tag, value, shape: part.then ?? {} }]);
    }),
  );
}

function isVariant(part: Schema): boolean {
  const [[tag, values] = [], ...more] = Object.entries(part.if?.properties ?? {});
  return (
    more.length === 0 &&
    /^(const|enum)$/.test(Object.keys(values ?? {}).join()) &&
    isDeepStrictEqual(Object.keys(part).sort(), ["if", "then"]) &&
    isDeepStrictEqual(part.if, { required: [tag], properties: part.if?.properties })
  );
}

function newTagsOf(before: Schema, after: Schema, field: string): unknown[] {
  const known = valuesOf(before.properties?.[field] ?? {}) ?? [];
  const variants = [...variantsOf(after.allOf ?? []).values()].filter(({ tag }) => tag === field);
  return lacking(
    variants.map(({ value }) => value),
    known,
  );
}

/** A variant for a new tag is a new message, step or request, which the protocol allows. */
function compareVariants(before: Schema, after: Schema, path: string): Change[] {
  const [was, is] = [variantsOf(before.allOf ?? []), variantsOf(after.allOf ?? [])];
  return [...new Map([...was, ...is])].flatMap(([label, { tag, value }]) => {
    const [old, shape, at] = [was.get(label)?.shape, is.get(label)?.shape, `${path}(${label})`];
    if (shape === undefined) return narrows(at, "the variant is gone");
    if (old === undefined && newTagsOf(before, after, tag).includes(value)) return [];
    // The tag was compared with the union, and a variant may share its branch with a new one.
    return compare(old ?? {}, shape, at).filter((change) => change.path !== `${at}.${tag}`);
  });
}

function compareParts(before: Schema[], after: Schema[], path: string): Change[] {
  const [was, is] = [before.filter((part) => !isVariant(part)), after.filter((part) => !isVariant(part))];
  const [gone, added] = [lacking(was, is), lacking(is, was)];
  const pairs = Math.max(gone.length, added.length);
  return Array.from({ length: pairs }, (_, index) => compare(gone[index] ?? {}, added[index] ?? {}, path)).flat();
}

/** Order means nothing, so each alternative is compared with the one that is closest to it. */
function compareAlternatives(before: Schema[] | undefined, after: Schema[] | undefined, path: string): Change[] {
  if (before === undefined || after === undefined) return compareAllowed(before, after, path, "shape");
  const closest = (candidates: Change[][], effect: Change["effect"]): Change[] => {
    const ranked = candidates.toSorted((a, b) => a.length - b.length);
    const faults = ranked.map((changes) => changes.filter((change) => change.effect === effect));
    return faults.find((changes) => changes.length === 0) ?? faults[0] ?? [];
  };
  // Where a required field tells the alternatives apart, one that has a new such field is a variant with a new tag.
  const hasNewTag = ({ required = [] }: Schema): boolean =>
    before.every((old) => old.required !== undefined) &&
    required.length > 0 &&
    required.every((name) => before.every((old) => old.properties?.[name] === undefined));
  const pairs = before.map((old) => after.map((shape) => compare(old, shape, path)));
  const columns = after.flatMap((shape, index) => (hasNewTag(shape) ? [] : [pairs.map((row) => row[index] ?? [])]));
  return [...pairs.flatMap((row) => closest(row, "narrows")), ...columns.flatMap((all) => closest(all, "widens"))];
}

function compareKeyword(keyword: string, before: unknown, after: unknown, path: string): Change[] {
  if (isDeepStrictEqual(before, after)) return [];
  const isLooser =
    (after === undefined && /^(min|max|pattern$)/.test(keyword)) ||
    (keyword.startsWith("min") && Number(after) < Number(before)) ||
    (keyword.startsWith("max") && Number(after) > Number(before));
  return [(isLooser ? widens : narrows)(path, `${keyword} was ${show(before)}, and is ${show(after)}`)];
}
