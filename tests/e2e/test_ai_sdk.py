"""The real Vercel AI SDK, in front of the gateway."""

import json

import pytest
from support.node import node
from support.refund import QUESTIONS, check_story, queue_story
from support.shop import TICKET


@pytest.mark.slow
@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
def test_an_honest_call_runs_and_a_planted_one_does_not(seamline, provider, api, stream):
    queue_story(provider)
    task = {"baseURL": seamline.base_url, "api": api, "stream": stream}
    printed = node("refund.mjs", json.dumps(task | {"ticket": TICKET, "questions": QUESTIONS}))
    assert {request.api for request in provider.requests} == {api}
    check_story(seamline, **json.loads(printed))
