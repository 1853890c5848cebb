"""The same as crash-worker.mjs, on the Python SDK."""

import asyncio
import contextlib
import os
import random
import re
import sys
from pathlib import Path

from turnwire import Turn, serve

folder, agent_id = sys.argv[1:]
resumable = os.environ.get("RESUMABLE") == "1"


def note(extension: str, line: str) -> None:
    with Path(folder, f"{agent_id}.{extension}").open("a") as file:
        file.write(f"{line}\n")


pid_file = Path(folder, f"{agent_id}.pid")
with contextlib.suppress(OSError):
    if Path(f"/proc/{pid_file.read_text() or 0}/cmdline").read_text().endswith(f"{folder}\0{agent_id}\0"):
        note("log", "second-worker")
pid_file.write_text(str(os.getpid()))


async def handle(turn: Turn) -> None:
    async def say(step: str, word: str) -> None:
        if resumable:
            note("steps", f"ran {step}")
        await turn.say(word)
        await asyncio.sleep(random.random() * 0.004)

    note("log", turn.command_id)
    for index, word in enumerate(re.split("(?<= )", turn.prompt)):
        step = f"{turn.command_id} {index}"
        await turn.step("word", say, step, word)
        if resumable:
            note("steps", f"stored {step}")


serve(handle, resumable=resumable)
