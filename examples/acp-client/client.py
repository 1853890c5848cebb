"""A client on ACP's official Python SDK that sends one prompt, and prints the answer. It rejects every tool call.

Install:  pip install agent-client-protocol
Usage:    python3 client.py PROMPT AGENT [ARGUMENT...]
Check it: turnwire check acp-client --strict -- python3 client.py {prompt} {agent}
"""

import asyncio
import os
import signal
import sys

from acp import PROTOCOL_VERSION, spawn_agent_process
from acp.schema import AllowedOutcome, DeniedOutcome, Implementation, RequestPermissionResponse, TextContentBlock


class Client:
    canceled = False

    async def session_update(self, session_id, update, **_):
        if update.session_update == "agent_message_chunk" and update.content.type == "text":
            print(update.content.text, end="", flush=True)

    async def request_permission(self, session_id, tool_call, options, **_):
        reject = next((option for option in options if option.kind == "reject_once"), None)
        if self.canceled or reject is None:
            return RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))
        return RequestPermissionResponse(outcome=AllowedOutcome(outcome="selected", option_id=reject.option_id))


async def converse(client, agent, text):
    info = Implementation(name="example", version="1.0.0")
    offer = await agent.initialize(protocol_version=PROTOCOL_VERSION, client_info=info)
    if offer.protocol_version != PROTOCOL_VERSION:
        raise RuntimeError(f"The agent speaks version {offer.protocol_version} of ACP.")
    session = await agent.new_session(cwd=os.getcwd(), mcp_servers=[])

    def cancel():
        client.canceled = True
        asyncio.ensure_future(agent.cancel(session_id=session.session_id))

    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, cancel)
    response = await agent.prompt(session_id=session.session_id, prompt=[TextContentBlock(text=text)])
    if response.stop_reason != "end_turn":
        raise RuntimeError(f"The agent stopped with {response.stop_reason}.")
    print()


async def main(text, *command):
    client = Client()
    async with spawn_agent_process(client, *command, env=os.environ) as (agent, process):
        turn = asyncio.ensure_future(converse(client, agent, text))
        # A process that the agent has started may keep its output open, and `process.wait()` would wait for that.
        while not turn.done() and process.returncode is None:
            await asyncio.wait([turn], timeout=0.2)
        await asyncio.wait_for(turn, timeout=0.2)


try:
    asyncio.run(main(*sys.argv[1:]))
except Exception as error:
    sys.exit(str(error) or "The agent has exited.")
