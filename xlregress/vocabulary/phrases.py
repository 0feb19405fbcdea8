"""Small pieces of English that many messages need."""

from collections.abc import Iterable


def nearest(typed: str, choices: Iterable[str]) -> str | None:
    """The choice that a misspelling most likely stands for."""
    from difflib import get_close_matches

    by_key = {choice.casefold(): choice for choice in choices}
    return next(map(by_key.get, get_close_matches(typed.casefold()[:100], by_key, n=1)), None)


def suggestion(typed: str, choices: Iterable[str], most: int = 12) -> str:
    """A sentence offering the choice nearest to what was typed, or else listing the choices."""
    distinct = {choice.casefold(): choice for choice in choices}.values()
    meant = nearest(typed, distinct)
    return f'Did you mean "{meant}"?' if meant else f"Choose from: {listing(distinct, most, 'or')}."


def listing(items: Iterable[str], most: int = 5, last: str = "and") -> str:
    """'a, b and c', cut short after `most` items."""
    names = list(items)
    if len(names) > most:
        return f"{', '.join(names[:most])} {last} {len(names) - most:,} more"
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def count(number: int, noun: str) -> str:
    """'1 row', '2 rows'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(level: float) -> str:
    return f"{level * 100:.10g}%"


def quote(text: object, most: int = 40) -> str:
    """A user's text in quotation marks, cut short if it is long."""
    whole = str(text)
    return f'"{whole}"' if len(whole) <= most else f'"{whole[:most]}…"'
