"""The rules that every declared function keeps, whatever it is given."""

import math
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlregress import functions
from xlregress.core.model.specification import FAMILIES
from xlregress.functions import DECLARATIONS, CellError
from xlregress.functions.worksheet import UNEXPECTED
from xlregress.sheet.cells.grids import as_grid
from xlregress.sheet.language.options import OPTIONS

EVERY_FUNCTION = pytest.mark.parametrize("declaration", DECLARATIONS.values(), ids=DECLARATIONS)
ODD_CELLS = [None, "", " ", "text", "1,5", "-", "NA", True, False, 0.0, -1.0, 1e150, -1e-150,
             1e308, 5e-324, CellError.NA, CellError.DIV0, 2020.0, "2024-01-05", "=1+1"]  # fmt: skip


def assert_well_formed(result):
    rows = result if isinstance(result, list) else [[result]]
    assert len({len(row) for row in rows}) == 1
    assert rows[0]
    for cell in (cell for row in rows for cell in row):
        assert type(cell) in (float, str, bool, CellError)
        assert type(cell) is not float or math.isfinite(cell)
        assert type(cell) is not str or not (
            UNEXPECTED in cell or re.search(r"\b(nan|inf)\b", cell)
        ), cell


def check(declaration, arguments):
    """Call it as given, and again so that a failure behind a single error value shows too."""
    names = [argument.name for argument in declaration.arguments]
    named = dict(zip(names, arguments, strict=False)) if isinstance(arguments, list) else arguments
    result = declaration.call(**named)
    assert_well_formed(result)
    if isinstance(result, CellError) and isinstance(named.get("options") or "", str):
        kept = re.sub(r"show=[^;]*", "", named.get("options") or "")
        assert_well_formed(declaration.call(**named | {"options": f"show=Notes; {kept}"}))
    return result


def each_cell(change):
    return lambda grid: [grid[0], *([change(cell) for cell in row] for row in grid[1:])]


AWKWARD = {
    "one point": lambda grid: grid[:2],
    "two points": lambda grid: grid[:3],
    "three points": lambda grid: grid[:4],
    "only a header": lambda grid: grid[:1],
    "no header": lambda grid: grid[1:],
    "all blank": lambda grid: [[None] * len(row) for row in grid],
    "blank under the header": each_cell(lambda cell: None),
    "constant": each_cell(lambda cell: 0.1),
    "zeros": each_cell(lambda cell: 0.0),
    "words": each_cell(lambda cell: f"w{cell}"[:2]),
    "booleans": each_cell(lambda cell: len(str(cell)) % 2 == 0),
    "huge": each_cell(lambda cell: cell * 1e150 if isinstance(cell, float) else cell),
    "tiny": each_cell(lambda cell: cell * 1e-150 if isinstance(cell, float) else cell),
    "negative": each_cell(lambda cell: -cell if isinstance(cell, float) else cell),
    "an error": lambda grid: [*grid[:-1], [CellError.REF] * len(grid[0])],
    "horizontal": lambda grid: list(zip(*grid, strict=True)),
    "doubled": lambda grid: [[*row, *row] for row in grid],
    "ragged": lambda grid: [*grid[:-1], []],
    "empty": lambda grid: [],
}


@EVERY_FUNCTION
def test_the_declaration_is_complete_and_its_example_works(declaration):
    result = check(declaration, declaration.example_arguments)
    assert not isinstance(as_grid(result)[0][0], CellError)
    assert getattr(functions, declaration.name) is declaration.call
    for text in (declaration.help, *(argument.help for argument in declaration.arguments)):
        assert 0 < len(text) <= 255


@EVERY_FUNCTION
@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_awkward_ranges(declaration, change):
    arguments = declaration.example_arguments
    positions = [i for i, argument in enumerate(arguments) if isinstance(argument, tuple)]
    for chosen in (positions, *([i] for i in positions)):
        check(declaration, [change(a) if i in chosen else a for i, a in enumerate(arguments)])


@EVERY_FUNCTION
def test_wrong_types_in_every_position(declaration):
    names = [argument.name for argument in declaration.arguments]
    example = dict(zip(names, declaration.example_arguments, strict=False))
    for name in names:
        for wrong in (*ODD_CELLS, [[1.0, "a"], [None, True]], object()):
            check(declaration, example | {name: wrong})


@EVERY_FUNCTION
def test_an_error_in_the_data_is_passed_on(declaration):
    arguments = declaration.example_arguments
    position = next(i for i, argument in enumerate(arguments) if argument is not None)
    given = arguments[position]
    arguments[position] = AWKWARD["an error"](given) if isinstance(given, tuple) else CellError.REF
    assert as_grid(declaration.call(*arguments))[0][0] is CellError.REF


@pytest.mark.parametrize(
    "declaration",
    [
        d
        for d in DECLARATIONS.values()
        if any(a.is_data and not a.optional for a in d.arguments[:1])
    ],
    ids=lambda declaration: declaration.name,
)
def test_variables_in_rows_give_the_same_figures(declaration):
    def numbers(result):
        return [cell for row in as_grid(result) for cell in row if isinstance(cell, float)]

    arguments = declaration.example_arguments
    turned = [AWKWARD["horizontal"](a) if isinstance(a, tuple) else a for a in arguments]
    expected = numbers(declaration.call(*arguments))
    assert numbers(declaration.call(*turned)) == pytest.approx(expected, rel=1e-12)
    assert expected or declaration.call(*turned) == declaration.call(*arguments)


@EVERY_FUNCTION
def test_random_damage(declaration):
    chance = random.Random(declaration.name)
    names = [argument.name for argument in declaration.arguments]
    options = [
        "intercept=no", "se=HC3", "se=newey-west", "labels=no", "labels=yes", "missing=error",
        "show=all", "categorical=x1", "residuals", "correlation=spearman", "correlation=partial",
        "correlation=kendall", "search=backward", "against=x1", "form=excel",
    ]  # fmt: skip
    for _ in range(120):
        named, rows = (
            dict(zip(names, declaration.example_arguments, strict=False)),
            chance.choice([4, 6, 13, 13]),
        )
        for name, value in named.items():
            if isinstance(value, tuple):
                grid = named[name] = [list(row) for row in value[:rows]]
                for _ in range(chance.choice([0, 0, 1, 2])):
                    chance.choice(grid)[chance.randrange(len(grid[0]))] = chance.choice(ODD_CELLS)
        named["options"] = "; ".join(chance.sample(options, chance.randrange(3)))
        if "model" in names:
            named["model"] = chance.choice(
                [*FAMILIES[:4], *FAMILIES[-5:], "x1 + LAG(y)", "LN(y) ~ x1"]
            )
        if "weights" in names:
            named["weights"] = chance.choice([None, None, "1/y^2", "x1"])
        check(declaration, named)


MODEL_PIECES = [
    *"+-*/^()[],;=~<> .%",
    "Price",
    "Ads",
    "x1",
    "x",
    "y",
    "LN(",
    "LAG(",
    "EXP(",
    "IF(",
    "2",
    "0",
    "1e999",
    "PI()",
]
OPTION_PIECES = [
    *OPTIONS,
    *"=;,[]():% \n",
    "=",
    "=",
    "yes",
    "Price",
    "1",
    "0,5",
    "-1",
    "1e999",
    "all",
    "HC3",
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(MODEL_PIECES), max_size=9).map("".join) | st.text(max_size=12),
    st.lists(st.sampled_from(OPTION_PIECES), max_size=7).map("".join) | st.text(max_size=12),
)
def test_any_text_as_model_options_or_weights(model, options):
    declaration = DECLARATIONS["REGFIT"]
    y, x = declaration.example_arguments
    for rest in ([model], [None, options], [None, None, model]):
        assert UNEXPECTED not in str(declaration.call(y, x, *rest))
