"""The tables and the chart of docs/performance.md."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    measure: str
    value: float
    limit: float
    is_ceiling: bool = True
    unit: str = "times"
    basis: str = ""

    def row(self) -> list[str]:
        is_met = self.value <= self.limit if self.is_ceiling else self.value >= self.limit
        target = f"at {'most' if self.is_ceiling else 'least'} {self.limit:g}"
        measured = f"{self.value:.1f} {self.unit}" + (f" ({self.basis})" if self.basis else "")
        return [self.measure, measured, target, "yes" if is_met else "**no**"]


@dataclass(frozen=True)
class Standing:
    """A proxy's medians on the usual history."""

    name: str
    cpu_us: float
    requests_per_second: float


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def chart(standings: Sequence[Standing]) -> str:
    """Bars of requests a second on a linear scale, as SVG."""
    row_height, left, longest, top = 28, 180, 440, 44
    ranked = sorted(standings, key=lambda standing: -standing.requests_per_second)
    title = "Requests a second, with a 50 KB history"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="700" '
        f'height="{top + row_height * len(ranked) + 8}" font-family="sans-serif" font-size="14">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="26" font-weight="bold">{title}</text>',
    ]
    for index, standing in enumerate(ranked):
        y = top + index * row_height
        width = longest * standing.requests_per_second / ranked[0].requests_per_second
        colour = "#1f6f8b" if standing.name.startswith("Seamline") else "#a6adb4"
        parts += [
            f'<text x="{left - 10}" y="{y + 15}" text-anchor="end">{standing.name}</text>',
            f'<rect x="{left}" y="{y}" width="{width:.1f}" height="20" fill="{colour}"/>',
            f'<text x="{left + width + 8:.0f}" y="{y + 15}">'
            f"{standing.requests_per_second:,.0f}</text>",
        ]
    return "\n".join([*parts, "</svg>\n"])
