from turnwire import Turn, serve


async def handle(turn: Turn) -> None:
    await turn.say("Nothing is wrong with it.")


serve(handle)
