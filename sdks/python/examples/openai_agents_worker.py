from agents import Agent, ModelResponse, RunConfig, RunContextWrapper, RunHooks, Runner, function_tool

from turnwire import Turn, serve

CONFIG = RunConfig(model="gpt-5", tracing_disabled=True, tool_not_found_behavior="return_error_to_model")


def weather(city: str) -> str:
    """Returns today's weather in a city."""
    return f"It is sunny in {city}."


class Meter(RunHooks[Turn]):
    async def on_llm_start(self, context: RunContextWrapper[Turn], *_: object, **__: object) -> None:
        await context.context.begin_model_call()

    async def on_llm_end(self, context: RunContextWrapper[Turn], agent: object, response: ModelResponse) -> None:
        context.context.add_usage(response.usage.input_tokens, response.usage.output_tokens)


async def handle(turn: Turn) -> None:
    instructions = f"You help to plan trips. {turn.policy.persona or ''}"
    agent = Agent[Turn]("planner", instructions=instructions, tools=[*map(function_tool, turn.tools(weather))])
    messages = turn.state.get([])
    messages.append({"role": "user", "content": turn.prompt})
    run = Runner.run_streamed(agent, messages, context=turn, hooks=Meter(), run_config=CONFIG)
    async for event in run.stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            await turn.say(event.data.delta)
    turn.state.set(run.to_input_list())


serve(handle)
