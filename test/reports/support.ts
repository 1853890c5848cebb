import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { lint } from "@turnwire/conformance";
import { scratch, Transcript } from "../../packages/conformance/test/support.js";

/** Text that means something to HTML, XML, Markdown, a terminal or a CI runner. */
export const HOSTILE = [
  `</pre></script><script>window.ran=1</script><img src=x onerror="window.ran=1">`,
  `]]>"'&amp;<!--`,
  "``` [link](http://127.0.0.1/) **bold** | `code`",
  "\u0000\u001b[2J\u009b\u202e\uffff",
  "\n::error::forged\r::stop-commands::x\n##[error]forged %0A",
].join(" ");

export const good = () => new Transcript().turn("c1").close();
/** It breaks frame:json-lines alone, on its line 4. */
export const noisy = (text = "starting up") => new Transcript().raw("worker", text).turn("c1").close();
export const baseline = (rules) => JSON.stringify({ format: "turnwire-baseline", version: 1, rules });

/** A new folder with these files. */
export function folderWith(files, whenFinished = undefined) {
  const folder = scratch(whenFinished);
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), Buffer.isBuffer(content) ? content : String(content));
  return folder;
}

/** The lines of a log that GitHub's runner would obey. */
export const commandsIn = (log) => log.split(/\r\n?|\n/).filter((line) => /^\s*::|##\[/.test(line));

/** A violation, an excused one, a stale entry and a warning, with hostile text wherever it can get in. */
export async function hostileReport() {
  const cleanUps = [];
  const rules = { "envelope:agent-id": { reason: HOSTILE }, [HOSTILE]: { reason: "x" } };
  const folder = folderWith({ "<b>.json": baseline(rules) }, (cleanUp) => cleanUps.push(cleanUp));
  const transcript = new Transcript()
    .start("c1", HOSTILE)
    .started("c1")
    .worker("message.delta", { delta: HOSTILE, [HOSTILE]: 1 }, { agent_id: HOSTILE })
    .raw("worker", HOSTILE)
    .result("c1")
    .idle("c1");
  const stream = Readable.from([`${transcript}{"from":"wor`]);
  const report = await lint([{ name: HOSTILE, stream }], { baseline: join(folder, "<b>.json") }).finally(cleanUps[0]);
  for (const rule of report.rules.filter(({ verdict }) => verdict === "violated"))
    Object.assign(rule, { stderr: HOSTILE, replay: HOSTILE });
  return report;
}

/** Every rule is violated, with a long exchange of the text that grows most when it is escaped. */
export function worstReport(rules) {
  const long = '"&\u0001'.repeat(400);
  const payload = Object.fromEntries([..."abcdefgh"].map((key) => [key, long.slice(0, 60)]));
  const line = JSON.stringify({ version: 1, type: long.slice(0, 60), payload });
  const exchange = Array.from({ length: 16 }, (_, index) => ({
    line_number: index + 1,
    record: { from: "worker", at: 0, line, agent: `${index}${long}` },
    offending: index === 15,
  }));
  const texts = { detail: long, source: long, replay: long, stderr: `${long}\n`.repeat(9) };
  return {
    verdict: "fail",
    reasons: Array(100).fill(long),
    warnings: Array(100).fill(long),
    rules: rules.map(({ id, level, hint }) => ({
      id,
      level,
      hint,
      verdict: "violated",
      fails: true,
      exchange,
      ...texts,
    })),
  };
}
