// The worker that wrote the stored state directory's journal and state.
import { serve } from "@turnwire/runtime/worker";

serve((turn) => {
  const turns = Number(turn.state.get() ?? 0) + 1;
  turn.state.set(turns);
  return `${turn.prompt} ${turns} ${turn.policy.deniedTools}`;
});
