import pytest

from tests.operations.processes import Command, until

URL = "postgresql://citadels@127.0.0.1:1/none"


@pytest.mark.parametrize(
    ("name", "value", "line"),
    [
        ("PORT", "many", "serve"),
        ("BOT_PACE", "-1", "serve"),
        ("EXHIBITION", "perhaps", "serve"),
        ("TRUSTED_PROXIES", "10.0.0.1,nobody", "serve"),
        ("TLS_CERT", "none.pem", "serve --port 0 --http-port 0"),
        ("DATABASE_URL", "mysql://ada:hush@db", "db migrate"),
        ("NATS_URL", "ftp://ada:hush@bus", f"serve --port 0 --http-port 0 --database-url {URL}"),
        ("SERVER", "no port", "games"),
        ("PRESET", "no_such_preset", "simulate"),
    ],
)
async def test_a_bad_value_names_its_variable(name, value, line):
    with Command(*line.split(), env={f"CITADELS_{name}": value, "CITADELS_NAME": "Bo"}) as command:
        assert await command.exited() != 0
        assert command.err.endswith(f" CITADELS_{name} sets --{name.lower().replace('_', '-')}.\n")
        assert command.err.count("CITADELS_") == 1
        assert "hush" not in command.err


def test_a_variable_that_a_flag_overrides_is_not_blamed(citadels, monkeypatch):
    monkeypatch.setenv("CITADELS_PORT", "1234")
    said = citadels("serve --port=many").err
    assert "'--port'" in said
    assert "CITADELS_" not in said


def any_free_ports():
    from citadels.cli.operating.serve import serve

    serve.__defaults__ = (serve.__defaults__[0], 0, 0, *serve.__defaults__[3:])


async def test_a_node_starts_beside_the_variables_of_a_kubernetes_service(database_url):
    links = dict.fromkeys(["CITADELS_PORT", "CITADELS_HTTP_PORT"], "tcp://10.96.0.7:50051")
    with Command("serve", "--database-url", database_url, env=links, patch=any_free_ports) as node:
        await until(lambda: node.out or not node.process.is_alive())
        assert "Citadels is serving" in node.out, node.err
