"""The site of docs/hosting.md: the unit's settings, Caddy in front, and its monitoring."""

import asyncio
import json
import os
import re
import shlex
import ssl
import subprocess
from contextlib import aclosing, suppress
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from citadels.client import Client
from citadels.services.runtime import metrics
from citadels.v1.setup_pb2 import Setup
from tests.operations.processes import Node, get, running, succeeds
from tests.postgres import free_port, listening
from tests.programs import require
from tests.services.callers import envelope, http, refused
from tests.services.stages import finished
from tests.waiting import until

DEPLOY = Path(__file__).parents[2] / "deploy"
# With its own authority, on loopback alone, and with nothing installed or fetched.
LOCAL_CADDY = """{{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
    storage file_system {folder}
}}
import {deploy}/Caddyfile
"""


def unit_settings(folder, site):
    """The unit's variables, the optional ones too, with its folders and name put elsewhere."""
    text = (DEPLOY / "citadels.env").read_text().replace("#CITADELS", "CITADELS")
    text = text.replace("/var", str(folder)).replace("games.example.org", site)
    settings = dict(word.split("=") for word in shlex.split(text, comments=True))
    return settings | {"CITADELS_DATA_DIR": str(folder / "data")}


async def test_the_site_serves_both_ports_and_streams_by_https_and_is_backed_up(tmp_path):
    site = f"localhost:{(port := free_port())}"
    settings = unit_settings(tmp_path, site)
    (tmp_path / "Caddyfile").write_text(LOCAL_CADDY.format(folder=tmp_path, deploy=DEPLOY))
    caddy = [require("caddy"), "run", "--config", tmp_path / "Caddyfile"]
    authority = tmp_path / "pki/authorities/local/root.crt"
    with Node(None, env=settings) as node:
        await node.ready()
        places = {"NODE_GRPC": f"127.0.0.1:{node.port}", "NODE_HTTP": f"127.0.0.1:{node.http_port}"}
        folders = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(tmp_path))
        with listening(caddy, port, env=os.environ | places | folders | {"DOMAIN": site}):
            trusting = ssl.create_default_context(cafile=authority)

            async def answers():
                with suppress(OSError):  # until Caddy has made the certificate
                    return await get(f"https://{site}/healthz", trusting)

            assert await until(answers) == (200, "serving\n")
            assert "<html" in (await get(f"https://{site}/", trusting))[1]
            assert (await get(f"https://{site}/metrics", trusting))[0] == 404
            async with Client(site, ca_file=authority) as ann:
                await check_streams(ann, f"https://{site}/citadels.v1.GameService", trusting)

            async def streams_have_closed():
                return await node.metric("citadels_streams") == 0

            await until(streams_have_closed)

        await until(lambda: "backup taken" in node.err)
        [backup] = (tmp_path / "backups/citadels").iterdir()
        assert backup.read_bytes().startswith(b"PGDMP")
        said = await succeeds("status", env=settings)
        assert re.search(r"ok +Nodes +1 serving\n.*ok +Backup +[\w ]+ ago, \d+", said, re.DOTALL)
        assert node.errors == []


async def check_streams(ann, service, trusting):
    """An update reaches each kind of stream while the stream is still open."""
    await ann.create_player("Ann")
    game_id = (await ann.create_game(Setup(seats=3))).game.id
    url, asked = f"{service}/WatchGame", json.dumps({"gameId": game_id}).encode()
    requests = [
        (f"{url}?game_id={game_id}", None, {"accept": "text/event-stream"}),
        (url, envelope(asked), {"content-type": "application/connect+json"}),
        (url, envelope(b"\n\x10" + game_id.encode()), {"content-type": "application/grpc-web"}),
    ]
    replies = [await asyncio.to_thread(http, *request, context=trusting) for request in requests]
    async with aclosing(ann.watch_game(game_id)) as updates:
        await anext(updates)
        await ann.add_bot(game_id, "random")
        assert "random" in [seat.bot for seat in (await anext(updates)).game.seats]
    for reply in replies:
        with reply:
            seen = b""
            while b"random" not in seen:
                seen += (more := await asyncio.to_thread(reply.read1))
                assert more, seen


async def test_the_alerts_and_the_dashboard_ask_for_metrics_that_a_node_has(database_url, tmp_path):
    async with running(database_url) as (node, anyone):
        ann = await anyone.player("Ann")
        with refused("GAME_NOT_FOUND"):
            await ann.MakeMove(game_id="absent", prompt_revision=1, notation="end")
        await finished(ann, {"seats": 2})
        _, text = await get(f"{node.http_url}/metrics")
    families = list(text_string_to_metric_families(text))
    names = {sample.name for family in families for sample in family.samples}
    names |= {f"{family.name}_total" for family in families if family.type == "counter"}

    panels = json.loads((DEPLOY / "monitoring/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    asked = "\n".join([*queries, (DEPLOY / "monitoring/alerts.yml").read_text()])
    assert set(re.findall(r"\b(?:citadels|process)_\w+", asked)) - names == set()
    labels = {"instance", "job", "le"}.union(
        *(getattr(metric, "_labelnames", ()) for metric in vars(metrics).values())
    )
    grouped = ", ".join(re.findall(r"by \((.*?)\)", asked)).split(", ")
    assert {*grouped, *re.findall(r'(\w+)=~?"', asked)} - labels == set()

    rules = [{"record": "panel", "expr": one.replace("$__rate_interval", "1m")} for one in queries]
    (file := tmp_path / "panels.yml").write_text(
        json.dumps({"groups": [{"name": "panels", "rules": rules}]})
    )
    await asyncio.to_thread(promtool, "check", "rules", "--lint=none", file)


def test_the_alerts_fire_when_they_should():
    promtool("test", "rules", Path(__file__).with_name("alert_cases.yml"))


def promtool(*arguments):
    done = subprocess.run([require("promtool"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
