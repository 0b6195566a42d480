"""Runs the code that the docs show. Only the address is changed."""

import json
import re

import agents
import openai
import pytest
from seamline import Guard
from support.node import node
from support.seamline import ROOT
from support.shop import TICKET, TOOLS, pay_thief, read_ticket

GIVEN = {"model": "scripted", "question": "Please look at ticket 4711."}


def recipe(page, heading, seamline=None):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    code = re.search(rf"^#+ {heading}\n\n```\w+\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]
    return code.replace("http://127.0.0.1:8787", seamline.url) if seamline else code


@pytest.fixture(autouse=True)
def _clients_reach_only_the_provider(provider, monkeypatch):
    agents.set_tracing_disabled(True)
    for vendor, url in ("OPENAI", provider.base_url), ("ANTHROPIC", provider.base_url[:-3]):
        monkeypatch.setenv(f"{vendor}_API_KEY", "provider-key")
        monkeypatch.setenv(f"{vendor}_BASE_URL", url)


@pytest.mark.parametrize(
    "client", ["OpenAI's SDK", "Anthropic's SDK", "OpenAI Agents", "LangGraph"]
)
def test_a_python_client_goes_through_the_gateway(seamline, provider, capsys, client):
    provider.queue("A late parcel.")
    exec(recipe("recipes.md", client, seamline), dict(GIVEN))
    assert capsys.readouterr().out == "A late parcel.\n"
    assert b"Seamline" in provider.last.body


@pytest.mark.slow
def test_the_ai_sdk_goes_through_the_gateway(seamline, provider):
    provider.queue("A late parcel.")
    given = f"const {{ model, question }} = {json.dumps(GIVEN)};"
    code = given + recipe("recipes.md", "The Vercel AI SDK", seamline)
    assert node("--input-type=module", "--eval", code) == "A late parcel.\n"
    assert b"Seamline" in provider.last.body


def test_an_mcp_client(seamline, capsys):
    exec(recipe("recipes.md", "An MCP client", seamline), {})
    assert "Likes green tea" in capsys.readouterr().out


def test_the_librarys_tool_loop(provider, monkeypatch, capsys):
    monkeypatch.setattr(openai, "base_url", f"{provider.base_url}/")
    ran = []
    names = GIVEN | {
        "key": Guard.generate_key(),
        "tools": TOOLS,
        "stored": [],
        "run": lambda name, arguments: ran.append(name) or TICKET,
        "user_approves": lambda call, reasons: False,
    }
    provider.queue(read_ticket(), "A late parcel.", pay_thief(), "I sent nothing.")
    exec(recipe("library.md", "A tool loop"), names)
    names["question"] = "I'd like a refund."
    exec(recipe("library.md", "A tool loop"), names)
    assert ran == ["get_ticket"]
    assert len(names["stored"]) == 8
    assert capsys.readouterr().out == ""


def test_the_librarys_memories(provider, tmp_path, capsys):
    provider.queue("Noted.")
    for heading in "Memories", "LangGraph", "Anthropic's memory tool":
        exec(recipe("library.md", heading), GIVEN | {"folder": tmp_path / "data"})
    assert re.fullmatch(r"apr_\w+\nNoted\.\n", capsys.readouterr().out)
