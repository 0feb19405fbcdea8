"""Where a table begins: its header, beneath any titles and above any row of units."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from xlregress.files.raw import Content, Row, content, is_blank, label, position_of
from xlregress.sheet.cells.grids import name_key

_SAMPLE_ROWS = 300
_SAMPLE_CELLS = 20_000
_LONG_RUN = 10
_YEAR = re.compile(r"(?:18|19|20|21)\d\d")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%‰$€£¥₽°²³].*|\w{0,4}/\w{1,4}|[-–—]|in .*|[kcmµμn]?(?:m|g|l|s|w|j|pa|hz|mol)"
    r"|kwh|min|sec|h|hrs?|hours|days|weeks|months|years|yrs?|units?|pcs|lbs?|oz|ft|mph|mpg|ppm"
    r"|mmhg|bpm|usd|eur|gbp|chf|percent|thousands?|millions?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    """Indices into the file's rows."""

    header: int | None
    units: int | None
    first_data: int
    # The positions of the columns that hold numbers or dates.
    numeric: frozenset[int]


@dataclass(frozen=True)
class _Line:
    index: int
    labels: list[str]
    values: set[int]
    words: set[int]

    def holds(self, keys: set[str]) -> int:
        return len(keys.intersection(map(name_key, self.labels)))


def find_heading(rows: Sequence[Row], wanted: Sequence[str]) -> Heading | None:
    """None for a sheet with nothing on it. Nothing below the header is skipped but units."""
    lines = _sample(rows)
    if not lines:
        return None
    numeric, start = _numeric_part(lines)
    width = max(len(line.labels) for line in lines)
    keys = {name_key(name) for name in wanted}
    names = {key for key in keys if position_of(key) not in range(width)}
    at = _header(lines, start, numeric, keys, names)
    if at is None:
        first = next(line for line in lines if line.values or line is lines[start])
        return Heading(None, None, first.index, numeric)
    header = lines[at].index
    for below in lines[at + 1 : at + 2]:
        if below.words & numeric and not below.values & numeric:
            return Heading(header, below.index, below.index + 1, numeric)
    return Heading(header, None, header + 1, numeric)


def _sample(rows: Sequence[Row]) -> list[_Line]:
    lines, cells = list[_Line](), 0
    filled = ((i, row) for i, row in enumerate(rows) if not all(map(is_blank, row)))
    for index, row in islice(filled, _SAMPLE_ROWS):
        contents = list(map(content, row))
        values = {i for i, found in enumerate(contents) if found is Content.VALUE}
        words = {i for i, found in enumerate(contents) if found is Content.WORD}
        lines.append(_Line(index, list(map(label, row)), values, words))
        cells += len(values) + len(words)
        if cells > _SAMPLE_CELLS and len(lines) >= 30:
            break
    return lines


def _numeric_part(lines: list[_Line]) -> tuple[frozenset[int], int]:
    """The columns that are mostly values, and the first line that is mostly filled with them."""
    with_values = [line for line in lines if line.values]
    if not with_values:
        return frozenset(), min(1, len(lines) - 1)
    # Details such as "Exported, 2024-01-05" above the table have fewer values than its rows.
    usual = sorted(len(line.values) for line in with_values)[3 * len(with_values) // 4]
    full = [line for line in with_values if 2 * len(line.values) > usual]
    values = Counter(position for line in full for position in line.values)
    words = Counter(position for line in full for position in line.words)
    numeric = frozenset(position for position in values if values[position] >= words[position])
    return numeric, min([lines.index(full[0]), *_long_runs(lines, numeric)])


def _long_runs(lines: list[_Line], numeric: frozenset[int]) -> Iterator[int]:
    """Where each long run of values down a column starts.

    Other figures beside the table, such as an earlier analysis, make its first rows look sparse.
    """
    most = max(Counter(position for line in lines for position in line.values).values())
    for position in numeric:
        run: list[int] = []
        for at, line in enumerate(lines):
            if position in line.words:
                run = []
            elif position in line.values:
                run.append(at)
                if len(run) > min(max(3, most // 2), _LONG_RUN):
                    yield run[0]
                    break


def _header(
    lines: list[_Line], start: int, numeric: frozenset[int], keys: set[str], names: set[str]
) -> int | None:
    """Which line is the header. `names` are the `keys` that cannot be a column's letter."""

    def merit(at: int) -> tuple[int, int]:
        line = lines[at]
        return len({line.labels[i] for i in line.words & numeric}), len(line.words)

    def could_be(at: int) -> bool:
        line = lines[at]
        over_numbers = len(line.words & numeric)
        if over_numbers and line.holds(keys):
            return True
        return 2 * over_numbers > len(numeric) or (len(line.words) > 1 and over_numbers > 0)

    # A line with all the asked-for names outweighs figures above it, such as a block of totals.
    named = [at for at, line in enumerate(lines) if names and line.holds(names) == len(names)]
    named = [at for at in named if could_be(at)]
    if named and named[0] >= start:
        return named[0]
    candidates = [at for at in range(start) if could_be(at) or not numeric]
    if _heads_with_years(lines[start:]):
        return start
    if not candidates:
        return start if lines[start].words & numeric or lines[start].holds(names) else None
    # A title may be the very name that is asked for, but it fills few cells.
    fullest = max(merit(at)[1] for at in candidates)
    candidates = [at for at in candidates if 2 * merit(at)[1] > fullest or not fullest]
    return max(
        candidates,
        key=lambda at: (lines[at].holds(keys), not _is_units(lines[at]), merit(at), at),
    )


def _is_units(line: _Line) -> bool:
    return 2 * sum(bool(_UNIT.fullmatch(line.labels[i])) for i in line.words) > len(line.words)


def _heads_with_years(lines: list[_Line]) -> bool:
    """Whether the first line is like "Country, 2019, 2020" over figures that are not years."""
    first, *below = lines[:6]
    years = [first.labels[i] for i in sorted(first.values)]
    if len(years) < 2 or not all(map(_YEAR.fullmatch, years)) or years != sorted(set(years)):
        return False
    figures = [line.labels[i] for line in below for i in line.values & first.values]
    return int(years[-1]) - int(years[0]) <= 10 * len(years) and (
        4 * sum(bool(_YEAR.fullmatch(figure)) for figure in figures) < len(figures)
    )
