"""What the store needs of a session, whatever defaults a site has set for it."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

import psycopg

from citadels.eventstore.connection import SafeConnection
from citadels.eventstore.errors import Unavailable


class _Need(NamedTuple):
    value: str
    accepts: Callable[[str], bool]


_PATIENT = _Need("0", lambda ms: not 0 < int(ms) < 4000)
_NEEDS = {
    "default_transaction_isolation": _Need("read committed", lambda level: "commit" in level),
    "synchronous_commit": _Need("on", lambda level: level not in ("off", "local")),
    # Otherwise psycopg misreads or miswrites arrays and floats.
    "standard_conforming_strings": _Need("on", lambda setting: setting == "on"),
    "array_nulls": _Need("on", lambda setting: setting == "on"),
    "extra_float_digits": _Need("1", lambda digits: int(digits) >= 1),
    "statement_timeout": _PATIENT,
    "lock_timeout": _PATIENT,
    "transaction_timeout": _PATIENT,
    "idle_in_transaction_session_timeout": _PATIENT,
}
# Worth having, and harmless on a pooler's connection, which other nodes then share.
_WISHES = {
    "DateStyle": "ISO, MDY",  # the only one that psycopg reads
    "IntervalStyle": "postgres",  # likewise
    "client_min_messages": "warning",
    # An error would put hands in the server's log. Only a superuser may set these.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
    "idle_session_timeout": "0",
    "client_connection_check_interval": "1000",  # ends a statement once we have hung up on it
}
_SURVEY = """
    SELECT pg_backend_pid(), (SELECT json_object_agg(name, setting) FROM pg_settings
                              WHERE name = ANY(%s)),
           to_regclass('citadels_version') IS NOT NULL,
           (SELECT min(most) FROM (
                SELECT rolconnlimit FROM pg_roles WHERE rolname = session_user AND NOT rolsuper
                UNION SELECT datconnlimit FROM pg_database
                WHERE datname = current_database() AND current_setting('is_superuser') = 'off'
                UNION SELECT current_setting('max_connections')::integer - (
                    SELECT coalesce(sum(setting::integer), 0)::integer FROM pg_settings
                    WHERE name IN ('superuser_reserved_connections', 'reserved_connections')
                    AND current_setting('is_superuser') = 'off')
            ) AS limits (most) WHERE most >= 0)
"""
_NOT_POSSIBLE = psycopg.errors.InvalidParameterValue, psycopg.errors.InsufficientPrivilege
_SET = "SELECT set_config(%s, %s, false)"


class Survey(NamedTuple):
    """What a new connection has found."""

    has_schema: bool
    has_standby: bool
    connection_limit: int | None  # unknown behind a pooler


async def prepare(connection: SafeConnection, address: str) -> Survey:
    """Overrides the defaults that would break a promise, or raises `Unavailable` to name one."""
    names = [*_NEEDS, *_WISHES, "server_encoding", "synchronous_standby_names"]
    cursor = await connection.execute(_SURVEY, [names])
    [(pid, found, has_schema, limit)] = await cursor.fetchall()
    pooled = pid != connection.info.backend_pid  # a pooler makes one up
    if found["server_encoding"] not in ("UTF8", "SQL_ASCII"):
        raise Unavailable(
            f"The database at {address} has the encoding {found['server_encoding']}, which cannot"
            " hold every name: create one with ENCODING 'UTF8', and restore any backup into it."
        )
    for name, need in _NEEDS.items():
        if name not in found or need.accepts(found[name]):
            continue
        if pooled:
            raise Unavailable(
                f"The database at {address} has {name} = {found[name]}, which a node cannot"
                f" override through a pooler: run ALTER ROLE CURRENT_USER SET {name} ="
                f" '{need.value}', and restart the pooler."
            )
        await connection.execute(_SET, [name, need.value])
    for name, value in _WISHES.items():
        if found.get(name, value) != value:
            with contextlib.suppress(*_NOT_POSSIBLE):
                await connection.execute(_SET, [name, value])
    return Survey(has_schema, bool(found["synchronous_standby_names"]), None if pooled else limit)


async def await_standby(connection: SafeConnection, seconds: float) -> None:
    """Returns once any synchronous standby has all that this server has committed.

    A server that restarts shows the commits that were still waiting, so no new connection reads
    before it has made a commit of its own. All use one row, so only one backend at a time is left
    waiting for an absent standby: the others wait for the row, and give up.
    """
    await connection.execute(
        f"SET LOCAL lock_timeout = {round(seconds * 1000) + 1000};"
        " UPDATE heartbeat SET at_ms = at_ms"
    )
