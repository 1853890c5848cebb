import { serve } from "@turnwire/runtime/worker";

// It acts out scripts with or without TURNWIRE_TEST, and repeats any other prompt.
serve((turn) => turn.say(turn.prompt), { scripts: true });
