"""Structured logs, on standard error."""

import logging
import sys

import structlog

from citadels.services.runtime.traces import trace_of

log: structlog.stdlib.BoundLogger = structlog.stdlib.get_logger("citadels")


def configure(level: str, **in_every_entry: object) -> None:
    """Logs for people on a terminal, and one JSON object a line anywhere else."""
    stamps: list[structlog.typing.Processor] = [
        lambda logger, method, entry: {**in_every_entry, **entry},
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *stamps,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[*stamps, _without_exception_text],
            processor=structlog.dev.ConsoleRenderer()
            if sys.stderr.isatty()
            else structlog.processors.JSONRenderer(),
        )
    )
    # Below WARNING, libraries log queries and their values.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # It warns whenever `SafeConnection` hangs up on a statement, as a node that stops does.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    logging.getLogger("citadels").setLevel(level.upper())


def log_fault(what: str, error: BaseException, **context: object) -> None:
    log.error(what, **context, **trace_of(error))


def _without_exception_text(
    logger: object, method: str, entry: structlog.typing.EventDict
) -> structlog.typing.EventDict:
    _, error, _ = entry.pop("exc_info", None) or (None, None, None)
    if error is None:
        return entry
    if entry["_record"].name == "asyncio":  # it quotes the exception, and a callback's arguments
        entry["event"] = "a task or callback failed"
    return {**entry, **trace_of(error)}
