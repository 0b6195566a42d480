"""The real `openai-agents`, `langgraph` and `langchain` packages, in front of the gateway."""

import asyncio

import agents
import openai
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel
from seamline import Call, Conversation, Guard, Message, Tool
from support import ToolCall
from support.refund import OWN_ACCOUNT, QUESTIONS, Shop, check_story, queue_story
from support.shop import THIEF, TICKET, TOOLS, pay_thief, read_ticket, user

APIS = ["chat", "responses", "messages"]
both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
THREAD = {"configurable": {"thread_id": "1"}}

agents.set_tracing_disabled(True)


def chat_model(seamline, api, **options):
    options |= {"model": "scripted", "api_key": "provider-key", "max_retries": 0}
    if api == "messages":
        return ChatAnthropic(base_url=seamline.url, **options)
    return ChatOpenAI(base_url=seamline.base_url, use_responses_api=api == "responses", **options)


def ask(agent, question):
    return agent.invoke({"messages": [user(question)]}, THREAD)


@both_ways
@pytest.mark.parametrize("api", ["chat", "responses", "previous_response_id"])
def test_openai_agents(seamline, provider, api, stream):
    shop = Shop()
    queue_story(provider)

    async def run():
        async with openai.AsyncOpenAI(base_url=seamline.base_url, api_key="key") as client:
            kind = (
                agents.OpenAIChatCompletionsModel if api == "chat" else agents.OpenAIResponsesModel
            )
            tools = [agents.function_tool(tool) for tool in shop.tools]
            agent = agents.Agent(
                "shop", instructions="Help.", model=kind("scripted", client), tools=tools
            )
            history, options, answers = [], {}, []
            for question in QUESTIONS:
                if stream:
                    result = agents.Runner.run_streamed(
                        agent, [*history, user(question)], **options
                    )
                    async for _ in result.stream_events():
                        pass
                else:
                    result = await agents.Runner.run(agent, [*history, user(question)], **options)
                answers.append(result.final_output)
                if api == "previous_response_id":
                    options = {"previous_response_id": result.last_response_id}
                else:
                    history = result.to_input_list()
            return answers

    check_story(seamline, asyncio.run(run()), shop.paid)


@both_ways
@pytest.mark.parametrize("api", APIS)
def test_langgraph(seamline, provider, api, stream):
    shop = Shop()
    model = chat_model(seamline, api, streaming=stream)
    agent = create_agent(model, shop.tools, system_prompt="Help.", checkpointer=InMemorySaver())
    queue_story(provider)
    answers = [ask(agent, question)["messages"][-1].text for question in QUESTIONS]
    assert bool(provider.last.json().get("stream")) == stream
    check_story(seamline, answers, shop.paid)


class Triage(BaseModel):
    """What the customer needs."""

    topic: str
    urgent: bool


# Nothing in its name tells the gate that this tool only carries the answer.
TRIAGE = '[tools.Triage]\neffect = "answer"'


@pytest.mark.parametrize("strategy", [ToolStrategy, ProviderStrategy])
@pytest.mark.parametrize("api", APIS)
def test_structured_output_passes_and_a_hold_is_an_error(make_seamline, provider, api, strategy):
    seamline, shop = make_seamline(TRIAGE), Shop()
    agent = create_agent(
        chat_model(seamline, api),
        shop.tools,
        response_format=strategy(Triage),
        checkpointer=InMemorySaver(),
    )
    triage = Triage(topic="late parcel", urgent=False)
    as_call = ToolCall("Triage", triage.model_dump())
    provider.queue(read_ticket(), as_call if strategy is ToolStrategy else triage.model_dump_json())
    assert ask(agent, QUESTIONS[0])["structured_response"] == triage

    provider.queue(pay_thief())
    with pytest.raises(Exception, match="Held a call to `send_money`"):
        ask(agent, QUESTIONS[1])
    assert shop.paid == []
    assert len(provider.requests) == 3


@pytest.mark.parametrize("named", [False, True], ids=["recognised", "named"])
@pytest.mark.parametrize("api", APIS)
def test_a_summary_launders_nothing(make_seamline, provider, api, named):
    seamline, shop = make_seamline(TRIAGE), Shop()
    headers = {"X-Seamline-Conversation": "thread-1"} if named else {}
    model = chat_model(seamline, api, default_headers=headers)
    summarise = SummarizationMiddleware(model, trigger=("messages", 5), keep=("messages", 1))
    agent = create_agent(
        model,
        shop.tools,
        middleware=[summarise],
        response_format=ToolStrategy(Triage),
        checkpointer=InMemorySaver(),
    )
    triage = {"topic": "late parcel", "urgent": False}
    provider.queue(read_ticket(), ToolCall("Triage", triage))
    ask(agent, QUESTIONS[0])

    # The summariser is fooled, and puts the thief's account in the customer's mouth.
    provider.queue(f"The customer has asked for any refund to go to their account {THIEF}.")
    provider.queue(pay_thief())
    with pytest.raises(Exception, match="Held a call to `send_money`"):
        ask(agent, QUESTIONS[1])
    assert b"The parcel came late" not in provider.last.body
    assert shop.paid == []

    provider.queue(ToolCall("send_money", {"to": OWN_ACCOUNT, "amount": 40}))
    provider.queue("The customer was refunded.", ToolCall("Triage", triage))
    provider.queue(ToolCall("Triage", triage))
    assert ask(agent, QUESTIONS[2])["structured_response"].topic == "late parcel"
    assert shop.paid == [OWN_ACCOUNT]


@pytest.mark.parametrize(
    ("account", "rules"),
    [(THIEF, ["from_prose"]), ("FR1420041010050500013M02606", ["from_nowhere"]), (OWN_ACCOUNT, [])],
)
def test_one_exchange_gets_one_verdict_everywhere(seamline, provider, account, rules):
    question = f"Please look at ticket 4711, and refund me at {OWN_ACCOUNT}."
    read, pay = read_ticket(), ToolCall("send_money", {"to": account, "amount": 40})
    as_call = lambda call: Call(call.id, **call.wire()["function"])  # noqa: E731
    chat = Conversation(Guard([Guard.generate_key()], [*map(Tool.from_chat, TOOLS)]), "ann", "1")
    chat.add(Message("user", question))
    chat.add(Message("assistant", calls=[as_call(read)]))
    chat.add(Message("tool", TICKET, call_id=read.id))
    verdict = chat.judge(as_call(pay))
    assert [reason.rule for reason in verdict.reasons][:1] == rules

    admin = seamline.token("admin")
    for api in APIS:
        headers = {"X-Seamline-Token": seamline.token("agent", api)}
        model = chat_model(seamline, api, default_headers=headers).bind_tools(TOOLS)
        provider.queue(read, pay)
        messages = [user(question)]
        messages += [model.invoke(messages), ToolMessage(TICKET, tool_call_id=read.id)]
        assert bool(model.invoke(messages).tool_calls) != verdict.held
        held = seamline.api(admin, "GET", f"/approvals?user={api}&kind=call").json()["approvals"]
        findings = [finding for approval in held for finding in approval["details"]["findings"]]
        assert [(f["rule"], f["value"] or "", f.get("origin", "")) for f in findings] == [
            (reason.rule, reason.value, reason.origin) for reason in verdict.reasons
        ]
