// What the test host does for the capabilities resume, typed and attachments.
import { has } from "./switches.mjs";

/** The fields that these capabilities add to a start, or undefined if this worker must not get the turn. */
export function startFields(turn, { capabilities }) {
  const takesFiles = capabilities.includes("attachments");
  if (turn.attachments && !takesFiles && !has("sends-text-alone")) return undefined;
  const isSentAgain = turn.commandId !== undefined;
  const attachments = takesFiles && !(isSentAgain && has("attaches-only-once")) ? turn.attachments : undefined;
  if (capabilities.includes("resume") || has("resumes-any-worker")) turn.resume ??= { count: 0, steps: [], kept: "" };
  const resume = turn.resume && {
    id: has("one-resume-id") ? "turn" : turn.id,
    count: has("resumes-as-new") ? 0 : turn.resume.count,
    steps: turn.resume.steps.length,
    usage: has("forgets-step-usage") ? undefined : turn.resume.usage,
  };
  return { attachments, output_schema: turn.output_schema, resume };
}

/** The result of a step.save or a step.list. */
export function answerStep({ resume, output }, type, { index, value, provisional, usage, from }) {
  if (type === "step.list") return { steps: resume.steps.slice(from) };
  const kept = provisional && !has("settles-provisional-text") ? resume.kept : output;
  if (index === resume.steps.length) Object.assign(resume, { kept, usage });
  if (index === resume.steps.length || has("overwrites-steps")) resume.steps[index] = value;
  return {};
}

/** The text that a turn has when it starts. */
export function keptOutput({ resume, output = "" }) {
  if (resume === undefined || has("drops-earlier-text")) return "";
  return has("doubles-text") ? output : resume.kept;
}

/** It knows only the keyword `required`. */
export function fitsSchema({ output_schema: schema }, value) {
  if (schema === undefined || has("trusts-values") || (value === undefined && has("checks-only-given-values")))
    return true;
  return (schema.required ?? []).every((name) => value?.[name] !== undefined);
}
