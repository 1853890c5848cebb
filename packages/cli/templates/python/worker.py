from turnwire import Turn, serve


# Put your agent here. It is called once for each turn: return to succeed, and raise to fail.
# Give the model `turn.policy.persona` and report its tokens with `turn.add_usage`, so that a host's limits hold.
# The check calls this function with ordinary prompts, and answers its model calls itself, so it needs no key.
async def handle(turn: Turn) -> None:
    await turn.say(f"You said: {turn.prompt}")


serve(handle)
