"""A client on ACP's official Python SDK that sends one prompt, and prints the answer. It rejects every tool call.

Install:  pip install agent-client-protocol
Usage:    python3 client.py PROMPT AGENT [ARGUMENT...]
Check it: turnwire check acp-client --strict -- python3 client.py {prompt} {agent}
"""

import asyncio
import os
import signal
import sys
from typing import cast

from acp import PROTOCOL_VERSION, Client, spawn_agent_process
from acp.core import ClientSideConnection
from acp.schema import (
    AgentMessageChunk,
    AllowedOutcome,
    DeniedOutcome,
    Implementation,
    PermissionOption,
    RequestPermissionResponse,
    TextContentBlock,
)


class Handlers:
    """The two methods that every client has. The SDK answers a call of any other with an error."""

    canceled = False

    async def session_update(self, update: object, **_: object) -> None:
        if isinstance(update, AgentMessageChunk) and isinstance(update.content, TextContentBlock):
            print(update.content.text, end="", flush=True)

    async def request_permission(self, options: list[PermissionOption], **_: object) -> RequestPermissionResponse:
        reject = next((option for option in options if option.kind == "reject_once"), None)
        if self.canceled or reject is None:
            return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))
        return RequestPermissionResponse(outcome=AllowedOutcome(outcome="selected", option_id=reject.option_id))


async def converse(handlers: Handlers, agent: ClientSideConnection, text: str) -> None:
    info = Implementation(name="example", version="1.0.0")
    offer = await agent.initialize(protocol_version=PROTOCOL_VERSION, client_info=info)
    if offer.protocol_version != PROTOCOL_VERSION:
        raise RuntimeError(f"The agent speaks version {offer.protocol_version} of ACP.")
    session = await agent.new_session(cwd=os.getcwd(), mcp_servers=[])
    cancels: list[asyncio.Task[None]] = []

    def cancel() -> None:
        handlers.canceled = True
        cancels.append(asyncio.create_task(agent.cancel(session_id=session.session_id)))

    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, cancel)
    response = await agent.prompt(session_id=session.session_id, prompt=[TextContentBlock(text=text)])
    await asyncio.gather(*cancels)
    if response.stop_reason != "end_turn":
        raise RuntimeError(f"The agent stopped with {response.stop_reason}.")
    print()


async def main(text: str, *command: str) -> None:
    handlers = Handlers()
    async with spawn_agent_process(cast(Client, handlers), *command, env=os.environ) as (agent, process):
        turn = asyncio.create_task(converse(handlers, agent, text))
        # A process that the agent has started may keep its output open, and `process.wait()` would wait for that.
        while not turn.done() and process.returncode is None:
            await asyncio.wait([turn], timeout=0.2)
        await asyncio.wait_for(turn, timeout=0.2)


try:
    asyncio.run(main(*sys.argv[1:]))
except Exception as error:
    sys.exit(str(error) or "The agent has exited.")
