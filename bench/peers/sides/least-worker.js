import { serve } from "@turnwire/runtime/worker";

serve((turn) => turn.prompt);
