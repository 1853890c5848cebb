from turnwire import Turn, serve


async def handle(turn: Turn) -> None:
    await turn.say(turn.prompt.upper())


serve(handle, resumable=True, attachments=True)
