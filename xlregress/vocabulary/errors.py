"""The errors that users see. Each message names the place and the cure."""

from collections.abc import Iterable


class RegressionError(ValueError):
    """The input cannot be analysed as it stands."""


class NumericalError(RegressionError):
    """The input is well formed, but the mathematics has no answer for it."""


def suggestion(typed: str, choices: Iterable[str], most: int = 12) -> str:
    """A sentence offering the choice nearest to what was typed, or else listing the choices."""
    from difflib import get_close_matches

    by_key = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(typed.casefold()[:100], by_key, n=1)
    if nearest:
        return f'Did you mean "{by_key[nearest[0]]}"?'
    return f"Choose from: {listing(by_key.values(), most, 'or')}."


def listing(items: Iterable[str], most: int = 5, last: str = "and") -> str:
    """'a, b and c', cut short after `most` items."""
    names = list(items)
    if len(names) > most:
        return f"{', '.join(names[:most])} {last} {len(names) - most:,} more"
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def count(number: int, noun: str) -> str:
    """'1 row', '2 rows'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
