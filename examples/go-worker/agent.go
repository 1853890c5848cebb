package main

import "context"

// answer does the work of one turn. Put your agent here.
//
// Call say with each piece of the reply. Return an error to fail the turn. When ctx is done the turn has been
// canceled: end any process that you started, and return. Pass ctx to your model call.
//
// `turnwire check worker` calls it too, and points the usual model clients at a local model that needs no key.
func answer(ctx context.Context, prompt string, say func(text string)) error {
	say("You said: " + prompt)
	return ctx.Err()
}
