"""The MCP conformance suite. Its other scenarios need fixture tools, or optional capabilities."""

import json

import pytest
from support.node import node

SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    "2026-07-28": [
        "server-stateless",
        "tools-list",
        "caching",
        "dns-rebinding-protection",
        "http-header-validation",
        "server-sse-multiple-streams",
    ],
}
NEED_FIXTURES = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2549-prompts-list-caching-hints",
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
}


@pytest.mark.slow
@pytest.mark.parametrize("revision", SCENARIOS)
def test_every_check_that_needs_no_fixture_passes(seamline, tmp_path, revision):
    options = ["--url", f"{seamline.url}/mcp", "--requirements", revision, "-o", tmp_path]
    node("node_modules/.bin/conformance", "server", *options, check=False)
    for scenario in SCENARIOS[revision]:
        [file] = tmp_path.glob(f"server-{scenario}-2*/checks.json")
        checks = [c for c in json.loads(file.read_text()) if c["id"] not in NEED_FIXTURES]
        assert any(check["status"] == "SUCCESS" for check in checks), scenario
        assert [check for check in checks if check["status"] in ("FAILURE", "WARNING")] == []
