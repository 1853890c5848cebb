"""An agent on ACP's official Python SDK, with a model and a shell tool. It speaks version 1, and stores nothing."""

import asyncio
import contextlib
import json
import os
import signal
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import acp
from acp.schema import (
    AgentMessageChunk,
    Implementation,
    PermissionOption,
    TextContentBlock,
    ToolCallProgress,
    ToolCallStart,
    ToolCallUpdate,
)

MODEL = urlsplit(os.environ["OPENAI_BASE_URL"])
PARAMETERS = {"type": "object", "properties": {"command": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "bash", "parameters": PARAMETERS}}]
OPTIONS = [PermissionOption(option_id=kind, name=kind, kind=kind) for kind in ("allow_once", "reject_once")]


async def complete(messages: list) -> dict:
    body = json.dumps({"model": "any", "messages": messages, "tools": TOOLS}).encode()
    reader, writer = await asyncio.open_connection(MODEL.hostname, MODEL.port)
    try:
        writer.write(f"POST {MODEL.path}/chat/completions HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        writer.write(body)
        response = await reader.read()
    finally:
        writer.close()
    return json.loads(response.partition(b"\r\n\r\n")[2])["choices"][0]


class Session:
    def __init__(self, client: acp.Client, cwd: str) -> None:
        self.client, self.cwd, self.id = client, cwd, uuid4().hex
        self.messages: list = []
        self.turn: Any = None

    async def converse(self) -> str:
        while True:
            choice = await complete(self.messages)
            message = choice["message"]
            if message["content"]:
                text = TextContentBlock(text=message["content"])
                await self.client.session_update(self.id, AgentMessageChunk(content=text))
            if choice["finish_reason"] == "length":
                return "max_tokens"
            if message["refusal"]:
                return "refusal"
            results = [{"role": "tool", "content": await self.use_tool(c)} for c in message.get("tool_calls", [])]
            self.messages += [message, *results]
            if not results:
                return "end_turn"

    async def use_tool(self, call: dict) -> str:
        command = json.loads(call["function"]["arguments"])["command"]
        await self.client.session_update(self.id, ToolCallStart(tool_call_id=call["id"], title=command))
        answer = await self.client.request_permission(self.id, ToolCallUpdate(tool_call_id=call["id"]), OPTIONS)
        allowed = getattr(answer.outcome, "option_id", None) == "allow_once"
        output = await self.run(command) if allowed else "The user did not allow this."
        status = "completed" if allowed else "failed"
        await self.client.session_update(self.id, ToolCallProgress(tool_call_id=call["id"], status=status))
        return output

    async def run(self, command: str) -> str:
        pipe = asyncio.subprocess.PIPE
        # The start is shielded, because a cancel during it would end the shell alone and leave its children.
        starting = asyncio.ensure_future(
            asyncio.create_subprocess_shell(command, cwd=self.cwd, stdin=pipe, stdout=pipe, start_new_session=True)
        )
        try:
            return (await (await asyncio.shield(starting)).communicate())[0].decode()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg((await starting).pid, signal.SIGKILL)


class Agent:
    def on_connect(self, client: acp.Client) -> None:
        self.client = client
        self.sessions: dict = {}

    async def initialize(self, **_: object) -> acp.InitializeResponse:
        return acp.InitializeResponse(protocol_version=1, agent_info=Implementation(name="test-agent", version="1"))

    async def new_session(self, cwd: str, **_: object) -> acp.NewSessionResponse:
        session = Session(self.client, cwd)
        self.sessions[session.id] = session
        return acp.NewSessionResponse(session_id=session.id)

    async def prompt(self, session_id: str, prompt: list, **_: object) -> acp.PromptResponse:
        session = self.sessions[session_id]
        session.messages.append({"role": "user", "content": prompt[0].text})
        turn = session.turn = asyncio.ensure_future(session.converse())
        await asyncio.wait([turn])
        return acp.PromptResponse(stop_reason="cancelled" if turn.cancelled() else turn.result())

    async def cancel(self, session_id: str, **_: object) -> None:
        if session_id in self.sessions and self.sessions[session_id].turn:
            self.sessions[session_id].turn.cancel()


async def main() -> None:
    agent = Agent()
    serving = asyncio.ensure_future(acp.run_agent(agent))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
    await asyncio.wait([serving])
    turns = [session.turn for session in agent.sessions.values() if session.turn]
    for turn in turns:
        turn.cancel()
    await asyncio.gather(*turns, return_exceptions=True)


asyncio.run(main())
