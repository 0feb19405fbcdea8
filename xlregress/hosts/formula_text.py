"""Finding and rewriting calls in a formula, in Excel's syntax or Calc's. Text is never touched."""

import re
from collections.abc import Callable

from xlregress.functions import DECLARATIONS

READER = "REGRANGE"  # Calc's own function, through which a range reaches the others
_QUALIFIER = r"(?:'(?:[^']|'')*'|\[\d+\]|[\w.]+)!"
_TOKEN = re.compile(
    rf"""(?:{_QUALIFIER})?[\w.]+\(|"[^"]*"|'[^']*'|\[[^\]]*\]|\{{(?:"[^"]*"|[^"}}])*\}}|[\w.]+|.""",
    re.DOTALL,
)
# As Calc stores our names, and as either program stores a link to someone's add-in.
_OURS = re.compile(
    r"(?i)(?:(?:'.*xlregress\.xlam'|xlregress\.xlam|\[\d+\])!)?"
    r"(?:_xludf\.)?(?:org\.xlregress\.functions\.)?(REG[\w.]+)"
)


def tokens(formula: str) -> list[str]:
    return _TOKEN.findall(formula)


def our_name(called: str) -> str | None:
    """The plain name of a function of ours, however a file has spelt it."""
    found = _OURS.fullmatch(called)
    name = found[1].upper() if found else ""
    aliases = (f"REG.{declared.alias}" for declared in DECLARATIONS.values() if declared.alias)
    return name if name in DECLARATIONS or name == READER or name in aliases else None


def calls_ours(formula: str) -> bool:
    return any(token.endswith("(") and our_name(token[:-1]) for token in tokens(formula))


def rewritten(formula: str, separator: str, rewrite: Callable[[str, list[str]], str]) -> str:
    """With each call, innermost first, replaced by `rewrite(name, arguments)`.

    Brackets that belong to no function count as a call whose name is "".
    """
    open_calls: list[tuple[str, list[str]]] = [("", [""])]
    for token in tokens(formula):
        if token.endswith("("):
            open_calls.append((token[:-1], [""]))
        elif token == separator:
            open_calls[-1][1].append("")
        elif token == ")" and len(open_calls) > 1:
            text = rewrite(*open_calls.pop())
            open_calls[-1][1][-1] += text
        else:
            open_calls[-1][1][-1] += token
    return separator.join(open_calls[0][1]) if len(open_calls) == 1 else formula
