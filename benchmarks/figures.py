"""What a run finds, and the Markdown that shows it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    """One result. `key` is its name in JSON, and `most` or `least` its target.

    `spread` holds the lowest and the highest of its rounds. A `detail` is left out of the docs.
    """

    key: str
    label: str
    value: float | str
    unit: str = ""
    most: float | None = None
    least: float | None = None
    spread: tuple[float, float] | None = None
    detail: bool = False

    def as_detail(self) -> "Figure":
        return self._replace(detail=True)

    @property
    def entries(self) -> dict[str, float | str]:
        """Its part of the JSON."""
        entries = {self.key: self.value}
        if self.spread:
            entries[f"{self.key}_lowest"], entries[f"{self.key}_highest"] = self.spread
        return entries

    @property
    def text(self) -> str:
        spread = f" ({' to '.join(map(_shown, self.spread))})" if self.spread else ""
        return f"{_shown(self.value)} {self.unit}".strip() + spread

    @property
    def verdict(self) -> str:
        if isinstance(self.value, str):
            return ""
        if self.most is not None:
            return f"{self.most:,g} or less" + ("" if self.value <= self.most else ": **missed**")
        if self.least is not None:
            return f"{self.least:,g} or more" + ("" if self.value >= self.least else ": **missed**")
        return ""


def table(figures: Sequence[Figure]) -> str:
    rows = [["Measure", "Figure", "Target"], ["---"] * 3]
    rows += [[f.label, f.text, f.verdict] for f in figures]
    columns = 3 if any(figure.verdict for figure in figures) else 2
    return "\n".join(f"| {' | '.join(row[:columns])} |" for row in rows)


def with_rows(page: str, part: str, figures: Sequence[Figure]) -> str:
    """The page with new rows in place of those that begin with the part's name."""
    old = re.search(rf"(?:^\| `{part}` \|.*\n)+", page, re.MULTILINE)
    if old is None:
        raise LookupError(f"The page has no row of {part}.")
    rows = [f"| `{part}` | {f.label} | {f.text} |\n" for f in figures if not f.detail]
    return page[: old.start()] + "".join(rows) + page[old.end() :]


def percentile(samples: Iterable[float], percent: int) -> float:
    """The lowest sample that at least that share of them do not exceed."""
    ranked = sorted(samples)
    return ranked[-(-len(ranked) * percent // 100) - 1]


def delays(key: str, label: str, seconds: Sequence[float]) -> list[Figure]:
    return [
        Figure(f"{key}_p{n}_ms", f"{label}, p{n}", 1000 * percentile(seconds, n), "ms")
        for n in (50, 99)
    ]


def _shown(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
