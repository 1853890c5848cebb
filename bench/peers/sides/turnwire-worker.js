import { serve } from "@turnwire/runtime/worker";
import { ANSWER, deltaAt, deltasOf } from "./work.js";

serve(
  async (turn) => {
    const deltas = deltasOf(turn.prompt);
    for (let index = 0; index < deltas; index++) await turn.say(deltaAt(index));
    return deltas === 0 ? ANSWER : undefined;
  },
  { dedupe: process.argv[2] !== "no-dedupe" },
);
