"""Rows that sum up others: subtotals, and totals or statistics at either end of a table.

Each suspect is weighed by its arithmetic, its label and its place. The weights are those of
`arithmetic`, and their sum decides between data, a question and a certainty.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from xlregress.core.numerics.arrays import Array, Indices, Mask
from xlregress.sheet.cells.kinds import Kind
from xlregress.sheet.locate import arithmetic
from xlregress.sheet.locate.arithmetic import Parts, last_digit
from xlregress.sheet.locate.body import Body
from xlregress.sheet.locate.roles import Aside, Role
from xlregress.sheet.locate.words import Label, Meaning
from xlregress.vocabulary.phrases import quote

CERTAIN, DOUBTFUL = 3.0, 1.5
_PRIOR = -2.0  # most rows are data
_PRIOR_AFTER_SUMMARY = -0.7  # it may be any of many statistics
_PLAIN_LABEL, _OTHER_LABEL = 5.0, 2.0
_SET_APART = 1.3  # by an empty row, or by having no name
_NAMELESS = 1.7
_DISSENT, _DISSENT_DESPITE_LABEL = -1.0, -0.3  # for each column
_DATA_FOLLOWS = -2.5  # subtotals seldom stop part way
_CLOSING_ROWS = 16
_MOST_TRIES = 8  # chance matches that are weighed for one group
_DIRECTIONS = ((1, "above"), (-1, "below"))  # where the summed rows lie
_LONGEST_GROUP = 40
_MOST_STRAYS = 500
_LONGEST_AVERAGED = 2_000


class _Match(NamedTuple):
    at: int  # among the rows that were searched
    weight: float
    evidence: str


def find_summaries(body: Body, rows: Indices) -> list[Aside]:
    """Among these rows, which all have figures."""
    if len(rows) < 3 or not body.figures or (body.is_plain and _is_unremarkable(body)):
        return []
    chains = [_Search(body, rows[::step], side).subtotals() for step, side in _DIRECTIONS]
    chain = max(chains, key=lambda found: found.weight)
    found = [chain.aside] if chain.groups > 1 and chain.aside else []
    for step, side in _DIRECTIONS:
        found += _Search(body, _without(rows, found)[::step], side).closing()
    if not found and chain.aside:
        found.append(chain.aside)
    for step, side in _DIRECTIONS if body.labels else ():
        found += _Search(body, _without(rows, found)[::step], side).stray_subtotals()
    return found + _labels_alone(body, _without(rows, found))


def _is_unremarkable(body: Body) -> bool:
    """The quick answer for plain numbers: no row is even near a sum or a mean of its neighbours."""
    lead = body.figures[0]
    for values in (lead, lead[::-1]):
        if any(_running_matches(values, 2)) or any(_rounded_means(values)):
            return False
    if body.hidden or _is_grand_total(lead[::-1]) or _starts_with_a_sum(lead):
        return False
    return not any(map(_ends_in_its_sum, body.figures[1:3]))


def _running_matches(values: Array, fewest: int) -> Iterator[int]:
    """Where a value is about the sum of all before it, or exactly their mean."""
    if len(values) <= 64:  # a loop is quicker than numpy's overhead
        before = 0.0
        for i, value in enumerate(values.tolist()):
            times = before / value if value else 0.0
            if (0.99 <= times <= 1.01 or -1e-7 < times - i < 1e-7) and i >= fewest:
                yield i
            before += value
        return
    totals = values.cumsum()
    sizes = np.abs(values)
    found = np.abs(totals - 2 * values) < 0.01 * sizes
    head = slice(_LONGEST_AVERAGED)
    counts = np.arange(1, len(found[head]) + 1)
    found[head] |= np.abs(totals[head] - counts * values[head]) < 1e-9 * counts * sizes[head]
    yield from (np.flatnonzero(found[fewest:]) + fewest).tolist()


def _rounded_means(values: Array) -> Iterator[int]:
    """The last few values that are the mean of all before them, to their own last digit."""
    start = max(len(values) - 4, 2)
    before = float(values[:start].sum())
    for i, value in enumerate(values[start:].tolist(), start):
        miss = abs(value - before / i)
        if miss <= 0.5 and miss <= min(last_digit(value), 1.0) * 0.5001:
            yield i
        before += value


def _starts_with_a_sum(values: Array) -> bool:
    """Of the next few, as in a pivot table."""
    first, *rest = values[:_LONGEST_GROUP].tolist()
    low, high = sorted((0.998 * first, 1.002 * first))
    return bool([total for total in accumulate(rest) if low < total < high])


def _ends_in_its_sum(values: Array) -> bool:
    last = values.item(-1)
    return abs(float(np.add.reduce(values)) - 2 * last) < 0.01 * abs(last)


def _is_grand_total(values: Array) -> bool:
    """Whether the others add up to two or more times the first, as they do with subtotals."""
    first = values.item(0)
    levels = float(np.add.reduce(values)) / first - 1 if first else 0.0
    return any(abs(levels - whole) < 0.005 for whole in (2, 3, 4))


class _Chain(NamedTuple):
    weight: float = -math.inf
    groups: int = 0
    aside: Aside | None = None


class _Search:
    """Looks for rows that sum up those before them in `rows`, which may run upwards."""

    def __init__(self, body: Body, rows: Indices, side: str) -> None:
        self.body, self.rows, self.side = body, rows, side
        self.lead = np.nan_to_num(body.figures[0][rows])
        labelled = np.isin(rows, list(body.labels)) if body.labels else ()
        self.labelled: list[int] = np.flatnonzero(labelled).tolist()

    def closing(self) -> list[Aside]:
        """The last rows, from one that sums up all before it."""
        size = len(self.rows)
        for at in self._closing_suspects():
            parts = self._parts(self.rows[:at])
            first = self._weigh(at, parts, closes=self.side == "above")
            if (
                first is None
                or first.weight < -self._is_set_apart(at)
                or (at < 3 and not self._label(at))
            ):
                continue
            later = {i: self._weigh(i, parts, follows=True) for i in range(at + 1, size)}
            unexplained = [i for i, match in later.items() if not self._is_explained(i, match)]
            weight = first.weight + sum(max(m.weight, 0.0) for m in later.values() if m)
            weight += _DISSENT * len(unexplained)
            label = self._label(at)
            names_a_group = label and not label.is_plain and label.meaning is Meaning.TOTAL
            if weight < DOUBTFUL or (unexplained and (names_a_group or self.side == "below")):
                continue
            explained = [i for i in range(at, size) if i not in unexplained]
            found = [self._aside(explained, Role.SUMMARY, first.evidence, weight >= CERTAIN)]
            if unexplained:
                evidence = "the table's totals come before"
                found.append(self._aside(unexplained, Role.APART, evidence, False))
            return found
        return []

    def subtotals(self) -> _Chain:
        """Rows that each sum up the group since the last one, and the totals of such groups."""
        size, matches, starts = len(self.rows), list[_Match](), list[int]()
        is_part, start = np.ones(size, bool), self._after_grand_total()
        while match := self._end_of_group(start):
            starts.append(start)
            while match:  # a total may be followed by more of them, or by one of a higher level
                matches.append(match)
                is_part[match.at], start = False, match.at + 1
                match = self._further_total(start, starts, is_part) if start < size else None
        if not matches:
            return _Chain()
        weight = sum(match.weight for match in matches)
        is_labelled = all(self._label(match.at) for match in matches)
        is_whole = all(self._label(i) for i in range(start, size)[: _CLOSING_ROWS + 1])
        if not (is_whole or is_labelled):
            weight += _DATA_FOLLOWS * min(len(starts), 2)
        if weight < DOUBTFUL:
            return _Chain()
        is_certain = weight >= CERTAIN and (is_labelled or (len(starts) > 1 and size - start < 4))
        evidence = max(matches, key=lambda match: match.weight).evidence
        aside = self._aside([m.at for m in matches], Role.SUBTOTAL, evidence, is_certain)
        return _Chain(weight, len(starts), aside)

    def stray_subtotals(self) -> list[Aside]:
        """Labelled totals of a few neighbours, among rows that belong to no group."""
        matches = []
        for at in self.labelled[:_MOST_STRAYS]:
            before = self.lead[max(at - _LONGEST_AVERAGED, 0) : at][::-1].cumsum()[1:]
            sizes = np.flatnonzero(np.abs(before - self.lead[at]) <= 1e-9 * np.abs(before)) + 2
            for size in sizes[:1].tolist():
                match = self._weigh(at, self._parts(self.rows[at - size : at]))
                if match and match.weight >= CERTAIN:
                    matches.append(match)
        if not matches:
            return []
        return [self._aside([m.at for m in matches], Role.SUBTOTAL, matches[0].evidence, False)]

    def _after_grand_total(self) -> int:
        """A pivot table's groups have their totals above them, but the grand total comes last."""
        start = next((i for i, at in enumerate([*self.labelled, -1]) if at != i), 0)
        ends = range(min(len(self.rows) // 3, 4))  # a mean and the like may come after it
        return next((i + 1 for i in ends if i >= start and _is_grand_total(self.lead[i:])), start)

    def _end_of_group(self, start: int) -> _Match | None:
        end, reach = len(self.rows), 64
        after = bisect_right(self.labelled, start)
        labelled = self.labelled[after : after + _MOST_TRIES]
        tried: set[int] = set()
        while True:  # in ever longer stretches, so that many groups take linear time
            stop = min(start + reach, end) if start else end
            matching = islice(_running_matches(self.lead[start:stop], 2), _MOST_TRIES)
            suspects = {start + i for i in matching} | {at for at in labelled if at < stop}
            weak = None
            for at in sorted(suspects - tried):
                match = self._weigh(at, self._parts(self.rows[start:at]))
                # Among many rows, one is the more likely to match by chance.
                searched = 0.0 if self._label(at) else math.log10(at - start)
                if match and match.weight - searched > -0.5:
                    match = match._replace(weight=match.weight - searched)
                    if match.weight >= CERTAIN or (self._label(at) and not weak):
                        return match
                    weak = weak or match
            if weak:  # it may be chance, so it yields to anything better
                return self._total_of_one_row(start) or weak
            tried |= suspects
            if stop == end:
                return self._total_of_one_row(start)
            reach *= 16

    def _total_of_one_row(self, start: int) -> _Match | None:
        """It proves nothing, but must not break the chain."""
        pair = self.rows[start : start + 2]
        if len(pair) < 2 or not self.lead[start] or self.lead[start] != self.lead[start + 1]:
            return None
        first, second = self.body.matrix(pair).T
        is_copy = bool(((first == second) | np.isnan(second)).all())
        is_run = start + 2 < len(self.rows) and self.lead[start + 2] == self.lead[start]
        return (
            _Match(start + 1, -1.0, "it repeats its neighbour") if is_copy and not is_run else None
        )

    def _further_total(self, at: int, starts: list[int], is_part: Mask) -> _Match | None:
        if self._label(at):
            found = self._weigh(at, self._parts_between(starts[-1], at, is_part), follows=True)
            if found and found.weight > 0:
                return found
        total, end = 0.0, at
        for start in reversed(starts[-_CLOSING_ROWS * 4 :] if at + 1 < len(self.rows) else starts):
            total, end = total + float(self.lead[start:end][is_part[start:end]].sum()), start
            if start != starts[-1] and abs(total - self.lead[at]) < 0.01 * abs(total):
                found = self._weigh(at, self._parts_between(start, at, is_part))
                if found and found.weight > 0:
                    return found
            if abs(total) > 2 * abs(self.lead[at]) and not self._label(at):
                break
        return None

    def _closing_suspects(self) -> list[int]:
        body, size = self.body, len(self.rows)
        first = max(size - (_CLOSING_ROWS if self.side == "above" else 2), 2)
        suspects = {*_running_matches(self.lead, first), *_rounded_means(self.lead), *self.labelled}
        if self.side == "above" and not body.is_plain:
            suspects.update(i for i in range(first, size) if self._is_set_apart(i))
        ends = (np.nan_to_num(figures[self.rows]) for figures in body.figures[1:3])
        if (
            body.hidden
            or math.isnan(body.figures[0][self.rows[-1]])
            or any(map(_ends_in_its_sum, ends))
        ):
            suspects.add(size - 1)
        return sorted(at for at in suspects if at >= first)

    def _weigh(
        self, at: int, parts: Sequence[Parts], follows: bool = False, closes: bool = False
    ) -> _Match | None:
        """None if no figure agrees.

        A row that `follows` a summary or `closes` the table may be any statistic.
        """
        label, row = self._label(at), self.body.matrix([self.rows[at]])[:, 0]
        kinds = [arithmetic.TOTALS, arithmetic.MEANS]
        if follows or (closes and not label and self._is_set_apart(at)):
            kinds += arithmetic.OTHERS
        elif label and label.meaning is Meaning.STATISTIC:
            is_own_word = len(label.text) > 4  # as Median is, but not N or SE
            kinds = arithmetic.OTHERS if closes or (is_own_word and self.side == "above") else []
        elif label and label.meaning is Meaning.MEAN:
            kinds = [arithmetic.MEANS]
        dissent = _DISSENT_DESPITE_LABEL if label else _DISSENT
        found = (some.agreement(row, kind) for some in parts for kind in kinds)
        best = max(filter(None, found), key=lambda a: a.support + dissent * a.dissent, default=None)
        if best is None or (not label and self._goes_on(at, len(parts[0].columns[0]))):
            return None
        weight = (
            best.support + dissent * best.dissent + (_PRIOR_AFTER_SUMMARY if follows else _PRIOR)
        )
        if label:
            weight += _PLAIN_LABEL if label.is_plain else _OTHER_LABEL
        elif not follows and self._is_set_apart(at):
            weight += _SET_APART + _NAMELESS * self.body.lacks_name(self.rows[at])
        is_bare = self._is_set_apart(at) and not self.body.has_text(self.rows[at])
        if self.body.textual and not (label or follows or is_bare) and best.statistic != "sum":
            weight = min(weight, DOUBTFUL)  # gaps are often filled with the mean
        noun = "those" if len(parts[0].columns[0]) > 1 else "that"
        return _Match(
            at, weight, f"{best.figure:.10g} is the {best.statistic} of {noun} {self.side}"
        )

    def _goes_on(self, at: int, parts: int) -> bool:
        """Whether the row continues a series, such as 0, 5, 10, 15 or 1, 1, 2, 3, 5."""
        steps = np.diff(self.body.matrix(self.rows[max(at - 3, 0) : at + 1]))
        last = steps[:, -1:]
        if at > 1 and ((np.abs(steps - last) < 1e-9 * np.abs(last)).all(axis=1)).any():
            return True
        # In growth, the row before is just as much a sum.
        lead, earlier = self.lead, self.lead[max(at - 1 - parts, 0) : at - 1]
        miss = abs(lead[at - 1] - float(earlier.sum()))
        own = abs(lead[at] - float(lead[max(at - parts, 0) : at].sum())) + 1e-9 * abs(lead[at])
        return len(earlier) > 1 and lead[at - 1] != 0 and miss <= own <= 0.01 * abs(lead[at])

    def _is_explained(self, at: int, match: _Match | None) -> bool:
        is_unfitted = math.isnan(self.body.figures[0][self.rows[at]]) and self.body.lacks_name(
            self.rows[at]
        )
        return bool(self._label(at) or is_unfitted or (match and match.weight > 0))

    def _is_set_apart(self, at: int) -> bool:
        row = int(self.rows[at])
        return not self.body.is_plain and (row - 1 in self.body.empty or self.body.lacks_name(row))

    def _label(self, at: int) -> Label | None:
        return self.body.labels.get(int(self.rows[at]))

    def _parts(self, rows: Indices) -> list[Parts]:
        """A total under a filter may be of all its rows, or of those in sight."""
        choices = [rows, rows[~np.isin(rows, self.body.hidden)]] if self.body.hidden else [rows]
        return [Parts(self.body.matrix(some)) for some in choices]

    def _parts_between(self, start: int, end: int, is_part: Mask) -> list[Parts]:
        return self._parts(self.rows[start:end][is_part[start:end]])

    def _aside(self, places: list[int], role: Role, evidence: str, is_certain: bool) -> Aside:
        return Aside(sorted(self.rows[places].tolist()), role, evidence, is_certain)


def _labels_alone(body: Body, rows: Indices) -> list[Aside]:
    """Rows that are labelled as totals, though their figures do not bear it out."""
    if not body.labels:
        return []
    texts, doubts = Counter(label.text for label in body.labels.values()), []
    lead = body.figures[0]
    for row in rows[np.isin(rows, list(body.labels))].tolist():
        label = body.labels[row]
        if label.meaning is Meaning.TOTAL:
            # One that exceeds all the others together may be a total of more than is listed.
            is_at_end = row in (rows[0], rows[-1])
            is_largest = is_at_end and 2 * lead[row] > np.nansum(lead[rows]) > 0
            # Once, amid the others and as fully described as they are, it is the oil company.
            is_name = texts[label.text] == 1 and body.kinds(row).count(Kind.WORD) > 2
            is_suspect = is_largest or (label.is_plain and (is_at_end or not is_name))
        else:
            is_last = row == rows[-1] and texts[label.text] == 1
            is_suspect = label.is_plain and is_last and _is_among(lead[row], lead[rows[:-1]])
        if is_suspect:
            doubts.append(row)
    if not doubts:
        return []
    evidence = (
        f"the label is {quote(body.labels[doubts[0]].text)}, though the figures do not add up"
    )
    return [Aside(doubts, Role.SUMMARY, evidence, is_certain=False)]


def _is_among(value: float, others: Array) -> bool:
    """As a weighted mean would be."""
    return (
        bool(abs(value - np.nanmean(others)) < 0.5 * np.nanstd(others))
        if not np.isnan(others).all()
        else False
    )


def _without(rows: Indices, asides: Sequence[Aside]) -> Indices:
    taken = [row for aside in asides for row in aside.rows]
    return rows[~np.isin(rows, taken)] if taken else rows
