from pydantic_ai import Agent, FunctionToolset, ModelMessagesTypeAdapter

from turnwire import Turn, serve

agent = Agent("openai:gpt-5", instructions="You help to plan trips.")


def weather(city: str) -> str:
    """Returns today's weather in a city."""
    return f"It is sunny in {city}."


async def handle(turn: Turn) -> None:
    history = ModelMessagesTypeAdapter.validate_python(turn.state.get([]))
    tools = [FunctionToolset(turn.tools(weather))]
    async with agent.iter(
        turn.prompt, message_history=history, instructions=turn.policy.persona, toolsets=tools
    ) as run:
        async for node in run:
            if agent.is_model_request_node(node):
                await turn.begin_model_call()
                async with node.stream(run.ctx) as stream:
                    async for text in stream.stream_text(delta=True, debounce_by=None):
                        await turn.say(text)
                turn.add_usage(stream.response.usage.input_tokens, stream.response.usage.output_tokens)
    turn.state.set(ModelMessagesTypeAdapter.dump_python(run.all_messages(), mode="json"))


serve(handle)
