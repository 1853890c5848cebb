// A one-shot command that acts out the script on its standard input, and repeats any other text.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const prompt = await text(process.stdin);
for (const step of prompt.startsWith("turnwire:") ? JSON.parse(prompt.slice(9)) : [{ say: prompt }]) {
  if ("say" in step) await new Promise((written) => process.stdout.write(step.say.repeat(step.times ?? 1), written));
  else if ("fail" in step) throw new Error(step.fail);
  else await sleep(step.sleep ?? 2 ** 31 - 1);
}
