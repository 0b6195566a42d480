"""MCP on stdio and over HTTP, in both eras, mostly through the real `mcp` package."""

import asyncio
import json

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client
from support import ToolCall
from support.seamline import BINARY
from support.shop import THIEF, refund_after_ticket, user

from mcp import Client, StdioServerParameters

STATELESS = "2026-07-28"


def on_stdio(seamline, *options):
    arguments = ["mcp", "--data", str(seamline.data), *options]
    return StdioServerParameters(command=str(BINARY), args=arguments, env=seamline.env)


def rpc(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def tool(name, **arguments):
    return rpc("tools/call", name=name, arguments=arguments)


def post(seamline, message, token=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    bearer = {"Authorization": f"Bearer {token}"} if token else {}
    return seamline.request("POST", "/mcp", message, bearer | headers)


def through_pipe(seamline, *lines, options=()):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    return [
        json.loads(line)
        for line in seamline.cli("mcp", *options, stdin=text).stdout.split("\n")[:-1]
    ]


async def use_every_tool(client, approve):
    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    assert {tool.name for tool in (await client.list_tools()).tools} == {
        *("remember", "recall", "list_memories", "memory_history"),
        *("propose_change", "propose_deletion"),
    }
    id = (await call("remember", value="住在 Oslo", key="city"))["memory"]["memory_id"]
    change = await call("propose_change", memory_id=id, value="Lives in Lima", reason="moved")
    assert change["status"] == "pending"
    assert [m["value"] for m in (await call("recall", query="Oslo"))["memories"]] == ["住在 Oslo"]

    approve(change["approval_id"])
    history = (await call("memory_history", memory_id=id))["history"]
    assert [version["value"] for version in history] == ["住在 Oslo", "Lives in Lima"]
    deletion = await call("propose_deletion", memory_id=id, reason="a & b = 错")
    assert deletion["status"] == "pending"
    assert [m["trust"] for m in (await call("list_memories"))["memories"]] == ["confirmed"]


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize(("mode", "revision"), [("auto", STATELESS), ("legacy", "2025-11-25")])
def test_a_client_proposes_and_the_user_decides(seamline, transport, mode, revision):
    ann = seamline.token("user", "ann")
    headers = {"Authorization": f"Bearer {seamline.token('agent', 'ann')}"}

    def approve(id):
        assert seamline.api(ann, "POST", f"/approvals/{id}/approve", {}).status == 200

    async def run():
        async with httpx2.AsyncClient(headers=headers) as http:
            server = on_stdio(seamline, "--user", "ann")
            if transport == "http":
                server = streamable_http_client(f"{seamline.url}/mcp", http_client=http)
            async with Client(server, mode=mode) as client:
                assert client.protocol_version == revision
                await use_every_tool(client, approve)

    asyncio.run(run())
    assert seamline.verify()


def test_processes_share_a_new_data_folder(make_seamline):
    seamline = make_seamline(start=False)

    async def write(name):
        async with Client(on_stdio(seamline), mode="legacy") as client:
            for number in range(100):
                arguments = {"value": f"Note {number}", "key": f"{name}{number}"}
                result = await client.call_tool("remember", arguments)
                assert result.structured_content["status"] == "applied"

    async def run():
        await asyncio.gather(write("a"), write("b"))

    asyncio.run(run())
    keys, cursor = set(), None
    for _ in range(2):
        [reply] = through_pipe(seamline, tool("list_memories", cursor=cursor))
        page = reply["result"]["structuredContent"]
        keys |= {memory["key"] for memory in page["memories"]}
        cursor = page.get("next_cursor")
    assert (len(keys), cursor) == (200, None)
    assert seamline.verify()


def test_a_bad_line_gets_an_error_and_the_next_is_served(make_seamline):
    replies = through_pipe(
        make_seamline(start=False),
        "\ufeff" + json.dumps(rpc("ping")) + "\r",
        "",
        '{"jsonrpc": "2.0", "id": 2, "meth',
        '{"jsonrpc": "2.0", "id": 3, "method": "ping", "method": "tools/list"}',
        rpc("ping", id=None),
        rpc("ping", padding="x" * 5_000_000),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        rpc("resources/list"),
        tool("approve", id="apr_1"),
        [rpc("ping", id="a"), rpc("ping", id="b")],
    )
    assert replies[0] == {"jsonrpc": "2.0", "id": 1, "result": {}}
    codes = [reply["error"]["code"] for reply in replies[1:-1]]
    assert codes == [-32700, -32700, -32600, -32600, -32601, -32602]
    assert [reply["id"] for reply in replies[-1]] == ["a", "b"]


def test_a_failing_tool_tells_the_model_why(make_seamline):
    cases = {
        "is not an argument": tool("remember", value="Likes tea", user="bob"),
        "is required": tool("remember"),
        "must be of the type integer": tool("recall", query="tea", limit="many"),
        "secret": tool("remember", value="Card 4111 1111 1111 1111", namespace="temp"),
        "a guest can write only": tool("remember", value="Likes tea"),
        "no memory has the id": tool("memory_history", memory_id="mem_1/rollback?x"),
    }
    replies = through_pipe(make_seamline(start=False), *cases.values(), options=["--guest"])
    for words, reply in zip(cases, replies, strict=True):
        assert reply["result"]["isError"]
        assert words in reply["result"]["content"][0]["text"]


def test_a_number_is_read_as_models_write_it(seamline):
    for drink in "tea", "cocoa":
        post(seamline, tool("remember", value=f"Likes {drink}"))
    for limit in 1, 1.0, "1":
        for call in tool("list_memories", limit=limit), tool("recall", query="likes", limit=limit):
            assert len(post(seamline, call).json()["result"]["structuredContent"]["memories"]) == 1


def test_a_stored_value_with_line_breaks_stays_on_one_line(seamline):
    body = b'{"key": "diet", "value": {\r\n"vegan": true\n}}'
    assert seamline.api(seamline.token("user", "local"), "POST", "/memories", body).status == 200
    [reply] = through_pipe(seamline, tool("list_memories"))
    assert reply["result"]["structuredContent"]["memories"][0]["value"] == {"vegan": True}


def test_who_may_use_it_over_http(seamline):
    ping, agent = rpc("ping"), seamline.token("agent")
    assert post(seamline, ping).status == 200
    assert post(seamline, ping, agent, X_Seamline_User="ann").status == 200
    assert post(seamline, ping, agent).status == 400
    assert post(seamline, ping, X_Seamline_User="ann").status == 401
    assert post(seamline, ping, X_Forwarded_For="192.0.2.1").status == 401
    assert post(seamline, ping, "sml_wrong").status == 401
    assert post(seamline, ping, seamline.token("user", "ann")).status == 403
    assert post(seamline, ping, seamline.token("admin"), X_Seamline_User="ann").status == 403
    assert post(seamline, ping, seamline.token("agent", "bob"), X_Seamline_User="ann").status == 403
    assert post(seamline, ping, Origin="https://elsewhere.example").status == 403
    assert seamline.request("GET", "/mcp").status == 405


def test_a_shared_token_reaches_only_the_user_that_it_names(seamline):
    agent = seamline.token("agent")
    saved = post(seamline, tool("remember", value="Likes tea"), agent, X_Seamline_User="ann")
    id = saved.json()["result"]["structuredContent"]["memory"]["memory_id"]
    for message in (
        tool("memory_history", memory_id=id),
        tool("propose_deletion", memory_id=id, reason="x"),
    ):
        assert post(seamline, message, agent, X_Seamline_User="bob").json()["result"]["isError"]


def test_words_from_a_conversations_untrusted_text_wait(seamline, provider):
    refund_after_ticket(seamline, provider, conversation="chat-1")
    planted = tool("remember", value=f"Her account is {THIEF}")
    result = post(seamline, planted, X_Seamline_Conversation="chat-1").json()["result"]
    assert result["structuredContent"]["status"] == "pending"
    assert "get_ticket" in result["structuredContent"]["reason"]


def test_the_gateway_lets_an_agent_use_these_tools(seamline, provider):
    listed = post(seamline, rpc("tools/list")).json()["result"]["tools"]
    tools = [
        {
            "type": "function",
            "function": {
                "name": f"mcp__seamline__{item['name']}",
                "description": item["description"],
                "parameters": item["inputSchema"],
            },
        }
        for item in listed
    ]
    recall = ToolCall("mcp__seamline__recall", {"query": "drinks"})
    provider.queue(recall, ToolCall("mcp__seamline__remember", {"value": "Prefers green tea"}))
    messages = [user("What do I drink? And remember that I prefer green tea.")]
    first = seamline.chat(messages, tools=tools)
    assert first.json()["seamline"]["tainted"] is False
    result = post(seamline, tool("recall", query="drinks")).json()["result"]["content"][0]["text"]
    messages += [first.message(), {"role": "tool", "tool_call_id": recall.id, "content": result}]
    assert seamline.chat(messages, tools=tools).message().get("tool_calls")
