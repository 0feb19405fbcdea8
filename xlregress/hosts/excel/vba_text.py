"""Names and texts in the forms that VBA accepts."""

import re
import unicodedata
from dataclasses import replace

from xlregress.functions.declaration import Argument, Declaration

CATEGORY = "Regression"  # in the function wizard
_LONGEST_HELP = 255
# The reserved identifiers of the VBA language specification, [MS-VBAL] 3.3.5.2.
_RESERVED = re.compile(
    r"""abs|addressof|and|any|array|as|attribute|boolean|byref|byte|byval|call|case|cdecl|circle
    |(c|def)(bool|byte|cur|date|dbl|dec|int|lng|lnglng|lngptr|sng|str|var)|close|const|currency
    |cverr|date|debug|decimal|declare|defobj|dim|do|doevents|double|each|else|elseif|empty|end|endif
    |enum|eqv|erase|event|exit|false|fix|for|friend|function|get|global|gosub|goto|if|imp|implements
    |in|inputb?|int|integer|is|lbound|lenb?|let|like|lineinput|local|lock|long|longlong|longptr|loop
    |lset|me|mod|new|next|not|nothing|null|on|open|option|optional|or|paramarray|preserve|print
    |private|pset|public|put|raiseevent|redim|rem|resume|return|rset|scale|seek|select|set|sgn
    |shared|single|spc|static|stop|string|sub|tab|then|to|true|type|typeof|ubound|unlock|until
    |variant|vb_\w+|wend|while|with|withevents|write|xor
    |block|caller  # taken by our UDFs and by xlwings
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IN_ASCII = str.maketrans(
    {"²": "^2", "³": "^3", "√": "sqrt", "×": "*", "·": "*", "−": "-", "–": "-", "—": "-"}
    | {"≤": "<=", "≥": ">=", "±": "+/-", "‘": "'", "’": "'", "′": "'", "“": '"', "”": '"'}
    | {"ŷ": "fitted y", "ȳ": "mean y", "\u0304": "-bar", "Σ": "sum "}
)


def parameters(declaration: Declaration) -> list[Argument]:
    """The arguments as VBA needs them: no reserved name, and all optional after the first such."""
    listed: list[Argument] = []
    for argument in declaration.arguments:
        name = argument.name + "_" * bool(_RESERVED.fullmatch(argument.name))
        optional = argument.optional or any(earlier.optional for earlier in listed)
        listed.append(replace(argument, name=name, optional=optional))
    return listed


def wizard_text(text: str) -> str:
    """Help in ASCII, since VBA source has no Unicode, and within the wizard's limit."""
    spelt = re.sub(r"[α-ω]", _greek_name, text.translate(_IN_ASCII))
    plain = " ".join(
        unicodedata.normalize("NFKD", spelt).encode("ascii", "ignore").decode().split()
    )
    return plain if len(plain) <= _LONGEST_HELP else plain[: _LONGEST_HELP - 3] + "..."


def _greek_name(letter: re.Match[str]) -> str:
    name = unicodedata.name(letter[0]).split()[-1].lower()
    return name + "_" * letter.string[letter.end() : letter.end() + 1].isalpha()


def quoted(ascii_text: str) -> str:
    return '"' + ascii_text.replace('"', '""') + '"'


def expression(text: str) -> list[str]:
    """Pieces of ASCII source that, joined with &, give any text on any Windows code page."""
    units = memoryview(text.encode("utf-16-le")).cast("H")
    pieces = re.findall(r"([ -~]{1,80})|(.)", "".join(map(chr, units)), re.DOTALL)
    return [quoted(plain) if plain else f"ChrW({ord(other)})" for plain, other in pieces]
