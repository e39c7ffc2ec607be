"""Options that several commands take."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from datetime import timedelta
from typing import Annotated, Any, Literal

import pytimeparse2
import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli.errors import CommandError

_LONGEST_SECONDS = 10**10


def _duration(text: str) -> Duration:
    seconds = pytimeparse2.parse(text)
    # 1:30 could be minutes or hours.
    if not isinstance(seconds, int | float) or not 0 <= seconds <= _LONGEST_SECONDS or ":" in text:
        raise typer.BadParameter(f"'{text}' is not a time such as 0.5, 30s, 5m, 12h or 2d.")
    duration = Duration()
    duration.FromTimedelta(timedelta(seconds=seconds))
    return duration


def as_timedelta(duration: Duration | None) -> timedelta | None:
    return None if duration is None else duration.ToTimedelta()


def _number(text: str | int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", str(text).strip()):
        raise typer.BadParameter(f"'{text}' is not a whole number of up to nine digits.")
    return int(text)


def _position(text: str | int) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", str(text).strip()):
        raise typer.BadParameter(f"'{text}' is not a position of the feed, such as 0 or 120.")
    return int(text)


def position_option(text: str) -> Any:
    return typer.Option(help=text, parser=_position, metavar="POSITION", show_default=False)


def time_option(text: str, *flags: str, **settings: Any) -> Any:
    """An option in seconds, or with a unit."""
    return typer.Option(*flags, help=text, parser=_duration, metavar="SECONDS", **settings)


def number_option(text: str, *flags: str, **settings: Any) -> Any:
    """An option for a seat, a count or a revision. As in the API, 0 is the default."""
    settings.setdefault("show_default", False)
    return typer.Option(*flags, help=text, parser=_number, metavar="N", **settings)


def setup_option(text: str, *flags: str, **settings: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel="New game", **settings)


def _card_ids(names: str) -> tuple[str, ...]:
    """`King, Tax Collector` as the cards' ids."""
    return tuple("_".join(name.lower().split()) for name in names.split(",") if name.strip())


def with_groups(body: Callable[..., None]) -> Callable[..., None]:
    """Makes a command in which a parameter that is a dataclass stands for its fields' options."""
    groups: dict[str, type] = {}
    options: list[inspect.Parameter] = []
    for parameter in inspect.signature(body).parameters.values():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
        else:
            options.append(parameter)
    for group in groups.values():
        options += inspect.signature(group).parameters.values()

    @functools.wraps(body)
    def command(**given: Any) -> None:
        _refuse_broken_text(given)
        for name, group in groups.items():
            given[name] = group(**{key: given.pop(key) for key in group.__annotations__})
        body(**given)

    command.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    command.__annotations__ = {option.name: option.annotation for option in options}
    return command


def _refuse_broken_text(options: dict[str, Any]) -> None:
    for name, value in options.items():
        if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            raise CommandError(f"The {name.replace('_', ' ')} is not valid UTF-8 text.")


_GAME = typer.Argument(metavar="GAME", help="A game's id or its start, code or link.")
GameName = Annotated[str, _GAME]
OptionalGameName = Annotated[str | None, _GAME]
Limit = Annotated[int, number_option("The most to list, or 0 for all.", show_default=True)]
Mine = Annotated[bool, typer.Option("--mine", help="Only yours, private ones too.")]
State = Annotated[
    Literal["open", "running", "ended"] | None, typer.Option(help="Only games in this state.")
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one message a line.")]
Name = Annotated[str | None, typer.Option(help="The name that others see.")]
Edition = Annotated[str, setup_option("2016 or classic.", show_default="2016")]
Players = Annotated[
    int, number_option("How many seats.", show_default="4", rich_help_panel="New game")
]
Preset = Annotated[
    str, setup_option("A named cast of the 2016 edition.", show_default="first_game")
]
Rated = Annotated[bool, setup_option("Count it for ratings. It needs a clock.", "--rated")]
Seed = Annotated[str, setup_option("Any text. The same one deals the same game.")]


@dataclass(frozen=True, kw_only=True)
class CardOptions:
    """The options that choose a game's cards."""

    edition: Edition = ""
    preset: Preset = ""
    cast: Annotated[str, setup_option("Your own characters, with commas.")] = ""
    uniques: Annotated[str, setup_option("Your own 14 districts, with commas.")] = ""
    random: Annotated[bool, setup_option("Let chance choose the cards.", "--random")] = False
    rank_nine: Annotated[bool, setup_option("Add a ninth character.", "--rank-nine")] = False
    city_size: Annotated[
        int, number_option("7 or 8 complete a city.", rich_help_panel="New game")
    ] = 0

    def setup_fields(self) -> dict[str, Any]:
        """Arguments for a `Setup`, the engine's or the API's."""
        return asdict(self) | {"cast": _card_ids(self.cast), "uniques": _card_ids(self.uniques)}
