import { serve } from "@turnwire/runtime/worker";

// Put your agent here. It is called once for each turn: return to succeed, and throw to fail.
// Pass `turn.signal` to your model call, so that a cancel ends it.
// Give the model `turn.policy.persona` and report its tokens with `turn.addUsage`, so that a host's limits hold.
// `npm test` calls this function with ordinary prompts, and answers its model calls itself, so it needs no key.
serve(async (turn) => {
  await turn.say(`You said: ${turn.prompt}`);
});
