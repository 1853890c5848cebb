from typing import Any

from langchain_core.messages import AIMessageChunk, messages_from_dict, messages_to_dict
from langchain_openai import ChatOpenAI
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from turnwire import Turn, serve

model = ChatOpenAI(model="gpt-5", stream_usage=True)


def weather(city: str) -> str:
    """Returns today's weather in a city."""
    return f"It is sunny in {city}."


async def handle(turn: Turn) -> None:
    tools = turn.tools(weather)
    system = ("system", f"You help to plan trips. {turn.policy.persona or ''}")

    async def call_model(state: MessagesState) -> MessagesState:
        await turn.begin_model_call()
        answer: Any = AIMessageChunk(content="")
        async for chunk in model.bind_tools(tools).astream([system, *state["messages"]]):
            await turn.say(chunk.text)
            answer += chunk
        turn.add_usage(answer.usage_metadata["input_tokens"], answer.usage_metadata["output_tokens"])
        return {"messages": [answer]}

    graph = StateGraph(MessagesState).add_node(call_model).add_node(ToolNode(tools)).set_entry_point("call_model")
    graph.add_conditional_edges("call_model", tools_condition).add_edge("tools", "call_model")
    messages: Any = [*messages_from_dict(turn.state.get([])), ("user", turn.prompt)]
    state = await graph.compile().ainvoke(MessagesState(messages=messages))
    turn.state.set(messages_to_dict(state["messages"]))


serve(handle)
