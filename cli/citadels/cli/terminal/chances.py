"""Chances of winning, as text."""

from collections.abc import Sequence


def percent(chance: float) -> str:
    return f"{min(1, chance):.0%}"


def chances_line(chances: Sequence[float], names: Sequence[str]) -> str:
    return ", ".join(f"{name} {percent(one)}" for name, one in zip(names, chances, strict=True))
