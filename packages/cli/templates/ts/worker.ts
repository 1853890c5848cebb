import { serve } from "@turnwire/runtime/worker";

// Put your agent here. It is called once for each turn: return to succeed, and throw to fail.
// Pass `turn.signal` to your model call, so that a cancel ends it.
serve(async (turn) => {
  await turn.say(`You said: ${turn.prompt}`);
});
