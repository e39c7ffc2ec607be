"""The pages on operations and architecture keep up with the code."""

import inspect
import re
from pathlib import Path

from prometheus_client.metrics import MetricWrapperBase
from sqlalchemy import Table
from typer.main import get_command

import citadels.services.node.features  # noqa: F401  (features declare limits of their own)
from citadels.cli.app import app
from citadels.cli.operating import db
from citadels.cli.operating.serve import serve
from citadels.eventstore import schema
from citadels.services.runtime import metrics
from citadels.services.runtime.limits import TABLE
from tests.released.names import names

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/operations.md").read_text()


def test_help_describes_every_setting_of_serve():
    options = get_command(app).get_command(None, "serve").params
    assert len(options) >= len(inspect.signature(serve).parameters)
    assert [option.name for option in options if not option.help] == []


def test_the_users_pages_name_only_flags_that_exist():
    theirs = {"--help", "--java_out", "--cpp_out", "--go_opt", "--go-grpc_opt", "--anew"}
    flags = {word for name in names() for word in name.split() if word.startswith("--")}
    for page in (ROOT / "docs").glob("*.md"):
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
        assert set(re.findall(r"(?<=[` ])--[a-z][\w-]*", prose)) - flags - theirs == set(), page


def test_it_gives_every_limit_with_its_figures():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \| ([\d,]+) \|", MANUAL, re.MULTILINE)
    assert set(rows) == {(x.name, f"{x.player:,}", f"{x.address:,}") for x in TABLE.values()}


def test_it_gives_every_db_command():
    names = {command.callback.__name__ for command in db.app.registered_commands}
    assert set(re.findall(r"^\| `db (\w+)", MANUAL, re.MULTILINE)) == names


def test_it_names_only_metrics_that_exist():
    ours = {
        family.name + ("_total" if family.type == "counter" else "")
        for metric in vars(metrics).values()
        if isinstance(metric, MetricWrapperBase)
        for family in metric.describe()
    }
    assert set() < set(re.findall(r"`(citadels_\w+)", MANUAL)) <= ours


def test_the_architecture_page_names_every_table_of_the_store():
    section = (ROOT / "docs/architecture.md").read_text().split("\n## Storage")[1]
    tables = [one.name for one in vars(schema).values() if isinstance(one, Table)]
    assert "events" in tables
    assert [name for name in tables if f"`{name}`" not in section] == []


def test_the_contributors_pages_name_files_that_exist():
    text = (ROOT / "docs/architecture.md").read_text() + (ROOT / "CONTRIBUTING.md").read_text()
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`", text)) - {"citadels/__init__.py"}
    roots = "services/citadels/services", "engine/citadels", "eventstore/citadels", "."
    assert "games/registry.py" in named
    assert [name for name in named if not any((ROOT / at / name).exists() for at in roots)] == []
