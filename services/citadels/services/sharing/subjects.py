"""What a picture shows. Equal subjects give the same picture."""

from typing import NamedTuple


class Building(NamedTuple):
    id: str
    type: str
    cost: int


class PicturedCity(NamedTuple):
    seat: int
    name: str
    note: str = ""  # such as "forfeit"
    buildings: tuple[Building, ...] = ()
    characters: tuple[tuple[str, int], ...] = ()  # those revealed this round, with their ranks
    counts: tuple[tuple[str, int], ...] = ()  # by emblem: gold, cards or points
    crowned: bool = False
    won: bool = False


class BoardPicture(NamedTuple):
    site: str
    headline: str
    cities: tuple[PicturedCity, ...]
    city_size: int


class ListPicture(NamedTuple):
    """A tournament's leaders, or the seats of a table that has not started."""

    site: str
    headline: str
    title: str
    rows: tuple[tuple[int, str, str], ...]  # a rank or a seat, a name, and any points


Subject = BoardPicture | ListPicture
