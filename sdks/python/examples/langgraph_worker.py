from langchain_core.messages import AIMessageChunk, HumanMessage, SystemMessage, messages_from_dict, messages_to_dict
from langchain_openai import ChatOpenAI
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from turnwire import Turn, serve

model = ChatOpenAI(model="gpt-5", stream_usage=True)


def weather(city: str) -> str:
    """Returns today's weather in a city."""
    return f"It is sunny in {city}."


async def handle(turn: Turn) -> None:
    tools = ToolNode(turn.tools(weather))
    system = SystemMessage(f"You help to plan trips. {turn.policy.persona or ''}")

    async def call_model(state: MessagesState) -> MessagesState:
        await turn.begin_model_call()
        answer = AIMessageChunk("")
        async for chunk in model.bind_tools([*tools.tools_by_name.values()]).astream([system, *state["messages"]]):
            await turn.say(chunk.text)
            answer += chunk
        if usage := answer.usage_metadata:
            turn.add_usage(usage["input_tokens"], usage["output_tokens"])
        return {"messages": [answer]}

    graph = StateGraph(MessagesState).add_node(call_model).add_node(tools).set_entry_point("call_model")
    graph.add_conditional_edges("call_model", tools_condition).add_edge("tools", "call_model")
    state = await graph.compile().ainvoke(
        {"messages": [*messages_from_dict(turn.state.get([])), HumanMessage(turn.prompt)]}
    )
    turn.state.set(messages_to_dict(state["messages"]))


serve(handle)
