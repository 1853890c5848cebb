"""Acts out the conformance kit's scripts, which are prompts that tell a worker exactly what to do."""

import asyncio
from typing import Any

from ._errors import RefusedError, TurnError
from ._json import loads
from ._running import RunningTurn
from ._turn import Turn

_PREFIX = "turnwire:"


def parse_script(prompt: str) -> list[Any] | None:
    try:
        steps = loads(prompt.removeprefix(_PREFIX)) if prompt.startswith(_PREFIX) else None
    except (ValueError, RecursionError):
        return None
    return steps if isinstance(steps, list) else None


async def run_script(running: RunningTurn, steps: list[Any]) -> object:
    turn = Turn(running)
    for step in steps:
        await running.check()
        try:
            await _run_step(running, turn, step)
        except RefusedError as refusal:
            if refusal.code != "tool_denied" or "tool" not in step:
                await turn.say(refusal.code)
    return turn.output_schema if {"return_schema": True} in steps else None


async def _run_step(running: RunningTurn, turn: Turn, step: Any) -> None:
    match step:
        case {"say": text}:
            for _ in range(int(step.get("times", 1))):
                await turn.say(text)
        case {"sleep": milliseconds}:
            await asyncio.sleep(milliseconds / 1000)
        case {"hold": True}:
            await running.until(lambda: False)
        case {"fail": message}:
            raise TurnError(message)
        case {"await_steer": True}:
            await turn.say(await turn.next_steer())
        case {"tool": name}:

            async def call() -> None:
                async with turn.tool(name, step.get("args")):
                    await asyncio.sleep(step.get("ms", 0) / 1000)

            await asyncio.gather(*(call() for _ in range(int(step.get("times", 1)))))
        case {"use_tokens": tokens}:
            await running.budget_known()
            turn.add_usage(0, int(tokens))
        case {"say_persona": True}:
            await turn.say(turn.policy.persona or "")
        case {"spawn": payload}:
            await turn.say((await running.request("task.spawn", payload))["task_id"])
        case {"await_tasks": True}:
            for outcome in (await turn.wait()).outcomes:
                await turn.say(outcome.output)
        case {"ask": payload}:
            await turn.say((await running.request("approval.request", payload))["action"])
        case {"step": text}:
            await turn.step("script", turn.say, text)
        case {"return_schema": True}:
            pass
        case {"say_attachments": True}:
            for attachment in turn.attachments:
                await turn.say(f"{attachment.name} {attachment.media_type} {attachment.data.hex()}\n")
        case _:
            raise TurnError("The script has a step that this worker doesn't know.")
