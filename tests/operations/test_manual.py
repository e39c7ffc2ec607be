"""The pages on operations, storage and architecture keep up with the code."""

import inspect
import re
from pathlib import Path

from prometheus_client.metrics import MetricWrapperBase
from sqlalchemy import Table

import citadels.services.node.features  # noqa: F401  (features declare limits of their own)
from citadels.cli.operating import db
from citadels.cli.operating.serve import serve
from citadels.eventstore import schema
from citadels.services.runtime import metrics
from citadels.services.runtime.limits import TABLE

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/operations.md").read_text()


def test_it_gives_every_setting_of_serve_with_its_default():
    rows = {
        flag: default
        for flags, default in re.findall(r"^\| (`--[^|]+)\|([^|]*)\|", MANUAL, re.MULTILINE)
        for flag in re.findall("--([a-z-]+)", flags)
    }
    settings = inspect.signature(serve).parameters
    assert set(rows) == {name.replace("_", "-") for name in settings}
    for name, setting in settings.items():
        if default := setting.default:
            written = rows[name.replace("_", "-")].split()[0].strip("`").replace(",", "")
            assert type(default)(written) == default, name


def test_it_gives_every_limit_with_its_figures():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \| ([\d,]+) \|", MANUAL, re.MULTILINE)
    assert set(rows) == {(x.name, f"{x.player:,}", f"{x.address:,}") for x in TABLE.values()}


def test_it_gives_every_db_command():
    names = {command.callback.__name__ for command in db.app.registered_commands}
    assert set(re.findall(r"^\| `db (\w+)", MANUAL, re.MULTILINE)) == names


def test_it_gives_every_metric():
    ours = {
        family.name + ("_total" if family.type == "counter" else "")
        for metric in vars(metrics).values()
        if isinstance(metric, MetricWrapperBase)
        for family in metric.describe()
    }
    assert set(re.findall(r"^\| `(citadels_\w+)`", MANUAL, re.MULTILINE)) == ours


def test_the_storage_page_names_every_table_of_the_store():
    section = (ROOT / "docs/storage.md").read_text().split("\n## ")[1]
    tables = [one.name for one in vars(schema).values() if isinstance(one, Table)]
    assert "events" in tables
    assert [name for name in tables if f"`{name}`" not in section] == []


def test_the_contributors_pages_name_files_that_exist():
    text = (ROOT / "docs/architecture.md").read_text() + (ROOT / "CONTRIBUTING.md").read_text()
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`", text)) - {"citadels/__init__.py"}
    roots = "services/citadels/services", "engine/citadels", "eventstore/citadels", "."
    assert "games/registry.py" in named
    assert [name for name in named if not any((ROOT / at / name).exists() for at in roots)] == []
