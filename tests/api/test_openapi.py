"""`/openapi.json`, as other people's tools use it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.postgres import fresh_database
from tests.programs import require
from tests.servers import serving
from tests.services.callers import METHODS, http

pytestmark = pytest.mark.slow

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"


def run(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_generated_client_plays_a_whole_game(server, tmp_path):
    generator = Path(require("openapi-generator-cli")).resolve()
    require("java")
    only_code = "apiTests=false,modelTests=false,apiDocs=false,modelDocs=false"
    run(
        *(generator, "generate", "-g", "python", "-i", f"{server.http_url}/openapi.json"),
        *("--global-property", only_code),
        cwd=tmp_path,
        env=os.environ | {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"},
    )
    player = Path(__file__).with_name("generated_player.py")
    settings = os.environ | {"PYTHONPATH": str(tmp_path)}
    shown = run(generator.with_name("python"), player, server.http_url, env=settings)
    assert shown == "ENDING_PLAYED_OUT\n"


def test_made_up_requests_get_the_answers_that_it_describes(
    postgres_url, migrated_template, tmp_path
):
    # A stream does not end, and the other calls would end the token that the rest need.
    spared = [name for name, method in METHODS.items() if method.server_streaming]
    spared += ["ErasePlayer", "ReplaceToken", "SignOut"]
    with fresh_database(postgres_url, migrated_template) as url, serving(url) as server:
        create = f"{server.http_url}/citadels.v1.LobbyService/CreatePlayer"
        with http(create, b'{"name": "Ada"}', {"content-type": "application/json"}) as reply:
            token = json.load(reply)["token"]
        shown = run(
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            f"{server.http_url}/openapi.json",
            *("--seed", "1", "--phases", "fuzzing", "--checks", CHECKS),
            *("--max-examples", os.environ.get("EXAMPLES", "3")),
            *("--header", f"authorization: Bearer {token}"),
            *("--exclude-path-regex", f"/({'|'.join(spared)})$"),
            *("--suppress-health-check", "all"),
            cwd=tmp_path,
        )
        assert "passed" in shown
        assert '"level": "error"' not in server.log_file.read_text()
