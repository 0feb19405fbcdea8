"""Where a table ends: above its labelled totals, its footnotes and its empty rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from xlregress.files.raw import Content, RawCell, Row, content, is_blank, label
from xlregress.sheet.cells.text_values import read_values
from xlregress.sheet.locate.summary_labels import STATISTIC, SUBTOTAL, SUMMARY
from xlregress.vocabulary.phrases import listing

_MOST_CLOSING_ROWS = 200
_FOOTNOTE = re.compile(
    r"[*#©†]+ |(?:data )?(?:sources?|notes?|quellen?|anmerkung|fuente|fonte|nota|bron|źródło"
    r"|источник|примечание)\s*:",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Closing:
    """A row near the end, with its first filled cell."""

    index: int
    text: str
    summary: bool = False
    statistic: bool = False


def find_end(
    rows: Sequence[Row], first: int, numeric: frozenset[int]
) -> tuple[int, tuple[str, ...]]:
    """The index after the last row of data, and notes on the rows left out below it."""

    @cache
    def words_in(position: int) -> Counter[str]:
        return Counter(filter(None, (label(c).casefold() for c in _column(rows[first:], position))))

    closing: list[_Closing] = []
    end = _without_blanks(rows, first, len(rows))
    while end > first + 1 and len(closing) < _MOST_CLOSING_ROWS:
        found = _closing_row(rows, first, end - 1, numeric, words_in)
        if not found:
            break
        closing.insert(0, found)
        end = _without_blanks(rows, first, end - 1)
    # "Max" alone above the totals is a person; among other statistics it is one of them.
    if closing and closing[0].statistic and sum(row.statistic for row in closing) == 1:
        end = closing.pop(0).index + 1
    notes = [
        f'Row {row.index + 1} ("{row.text}") sums up the others and was left out.'
        for row in closing
        if row.summary or row.statistic
    ]
    if remarks := [str(row.index + 1) for row in closing if not (row.summary or row.statistic)]:
        rows_word = "row" if len(remarks) == 1 else "rows"
        notes.append(f"The text under the table, in {rows_word} {listing(remarks)}, was left out.")
    return end, (*notes, *_subtotal_note(rows, first, end, numeric))


def _without_blanks(rows: Sequence[Row], first: int, end: int) -> int:
    while end > first and all(map(is_blank, rows[end - 1])):
        end -= 1
    return end


def _closing_row(
    rows: Sequence[Row],
    first: int,
    index: int,
    numeric: frozenset[int],
    words_in: Callable[[int], Counter[str]],
) -> _Closing | None:
    """The row, if it is a summary or a remark and not data."""
    contents = list(map(content, rows[index]))
    if Content.WORD not in contents:
        return None
    position = contents.index(Content.WORD)
    text = label(rows[index][position])
    figures = contents.count(Content.VALUE)
    leads = Content.VALUE not in contents[:position]
    if leads and (_FOOTNOTE.match(text) or (not figures and text[0] in "*#©†`")):
        return _Closing(index, text)
    summary, statistic = SUMMARY.fullmatch(text), STATISTIC.fullmatch(text)
    after_gap = all(map(is_blank, rows[index - 1]))
    prose = not figures and (after_gap or len(text.split()) > 2)
    if not (summary or statistic or prose):
        return None
    categories = Counter() if position in numeric else words_in(position)
    if categories[text.casefold()] > 1:
        return None  # as with a rating of "Average"
    # A label between figures belongs to a block beside the table, unless it follows a row number.
    numbered = position == 1 and summary and summary["total"]
    trails = Content.VALUE not in contents[position:] and all(map(_names_a_statistic, categories))
    leads = leads or trails
    if summary and (leads or numbered):
        return _Closing(index, text, summary=True)
    if statistic and leads and figures:
        certain = after_gap or position in numeric
        certain |= bool(statistic["mean"] and _holds_means(rows[first : index + 1], numeric))
        return _Closing(index, text, summary=certain, statistic=not certain)
    return _Closing(index, text) if prose else None


def _names_a_statistic(text: str) -> bool:
    return bool(SUMMARY.fullmatch(text) or STATISTIC.fullmatch(text))


def _column(rows: Sequence[Row], position: int) -> list[RawCell]:
    return [row[position] if len(row) > position else None for row in rows]


def _holds_means(rows: Sequence[Row], numeric: frozenset[int]) -> bool:
    """Whether each figure in the last row is, to within 1%, the mean of those above it."""
    for position in numeric:
        texts = map(label, _column(rows, position))
        # Either decimal mark will do for a comparison, so the marks are made alike.
        *above, last = read_values([text.replace(",", ".") for text in texts], dates="dmy")
        numbers = [number for number in above if number is not None]
        if last is not None and numbers and abs(fmean(numbers) - last) > 0.01 * abs(last):
            return False
    return True


def _subtotal_note(rows: Sequence[Row], first: int, end: int, numeric: frozenset[int]) -> list[str]:
    """A total inside the table may be a subtotal or a category; only its owner can tell."""
    for position in range(2):
        if position in numeric:
            continue
        cells = _column(rows[first:end], position)
        for cell in dict.fromkeys(cells):
            if isinstance(cell, str) and SUBTOTAL.search(cell):
                return [
                    f'Row {first + cells.index(cell) + 1} ("{label(cell)}") was kept as data. '
                    "If it adds up other rows, delete it and any like it."
                ]
    return []
