// An SDK worker. The prompt `N MS` makes it wait MS and then say a word, N times.
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "@turnwire/runtime/worker";

serve(async (turn) => {
  const [words = 1, ms = 0] = turn.prompt.split(" ").map(Number);
  for (let said = 0; said < words; said++) {
    if (ms > 0) await sleep(ms);
    await turn.say("word ");
  }
});
