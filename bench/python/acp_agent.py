import asyncio

from acp import Client, InitializeResponse, NewSessionResponse, PromptResponse, run_agent
from acp.schema import AgentMessageChunk, TextContentBlock


class Agent:
    def on_connect(self, client: Client) -> None:
        self.client = client

    async def initialize(self, protocol_version: int, **_: object) -> InitializeResponse:
        return InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, **_: object) -> NewSessionResponse:
        return NewSessionResponse(session_id="session-1")

    async def prompt(self, session_id: str, **_: object) -> PromptResponse:
        text = TextContentBlock(type="text", text="Nothing is wrong with it.")
        await self.client.session_update(
            session_id, AgentMessageChunk(session_update="agent_message_chunk", content=text)
        )
        return PromptResponse(stop_reason="end_turn")


asyncio.run(run_agent(Agent()))
