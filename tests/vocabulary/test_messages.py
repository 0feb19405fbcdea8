import ast

from tests.support import ROOT
from xlregress.vocabulary.fields import Field, label
from xlregress.vocabulary.messages import Function, Message, Wording
from xlregress.vocabulary.places import Origin

IN_A_REPORT = Wording(row_shift=3, undefined="blank", sheets={Function.RESID: "Residuals"})


def test_each_reader_gets_its_own_rows_names_and_marks():
    message = Message(
        "{row} is {undefined}. {rows} shows it, as does {fit}.",
        row=Origin(2).place(4),
        rows=Function.RESID,
        fit=Function.FIT,
    )
    assert str(message) == "Row 6 is #N/A. REGRESID shows it, as does REGFIT."
    assert IN_A_REPORT(message) == "Row 9 is blank. The Residuals sheet shows it, as does REGFIT."


def test_the_users_text_is_never_changed():
    text = "row 1 {of} REGRESID #N/A"
    assert IN_A_REPORT(Message("{name} varies.", name=text)) == f"{text} varies."


def test_many_places():
    assert Origin(1, across=True).places([0, 3]).spelt() == "columns 1 and 4"
    assert Origin(2).places(range(9)).spelt(1) == "rows 3-11"
    assert Origin(2).places(range(0, 18, 2)).spelt(1) == "rows 3, 5, 7, 9, 11 and 4 more"


def test_every_template_is_a_literal_with_all_its_parts():
    """Braces in a user's text would break a template that was built from it."""
    calls = [
        (path.name, node)
        for path in (ROOT / "xlregress").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"
    ]
    assert len(calls) > 50
    for name, call in calls:
        assert isinstance(call.args[0], ast.Constant), (name, call.lineno)
        assert "{" not in str(Message(call.args[0].value, **{k.arg: 1 for k in call.keywords}))


def test_labels():
    assert label(Field.LOWER, 0.999) == "Lower 99.9%"
    assert label(Field.TOOLPAK_LOWER, 0.95) == "Lower 95.0%"
    assert label(Field.MEAN_UPPER) == "Mean Upper"
    assert label(Field.SHORT_ERROR_OF.of("{a}")) == "SE {a}"
