"""Efficiency: each row's actual y against the y that its conditions lead one to expect."""

from xlregress.sheet.cells.values import Cell
from xlregress.vocabulary.fields import Field
from xlregress.vocabulary.phrases import count
from xlregress.workbooks.book import styles
from xlregress.workbooks.book.parts import Area, Column
from xlregress.workbooks.book.styles import style
from xlregress.workbooks.book.tables import Strip, padded, result_column, table
from xlregress.workbooks.content.templates.form import Form, Setting


def efficiency_ranking(form: Form) -> None:
    hint = "Higher for sales or yield; lower for costs."
    better = Setting("better", "A better y is", "higher", hint, ("higher", "lower"), is_closed=True)
    front = form.start(
        f"names in column A, y in column B, then up to {count(form.predictors, 'factor')} that y "
        "depends on.",
        ["Say whether a higher or a lower y is better. The ranking is under the chart."],
        [better, *form.usual_settings()] if form.live else (),
        widths=(250, 90, 120, 120, 120, 120),
        labelled=True,
    )
    plots, ready = form.plots, form.study.ready
    form.equation(front)
    plots.draw(front, [plots.actual_against_fitted("Expected")], 18)
    front.heading("Ranking")
    front.text(
        "Efficiency is actual over expected, so 1 is par for a row's own conditions. A row whose "
        "expected y is not above zero has none, and is not ranked.",
        styles.ASIDE,
    )
    strips = _ranked(form)
    body = Area(front.name, front.row + 1, len(strips) - 1, len(strips[0].columns[0].cells))
    table(front, strips, ready)
    for sign, colour in ((">", "#DCEEE5"), ("<", styles.AMBER)):
        cell, direction = body.row(0).address, '*IF(better="lower",-1,1)' * form.live
        front.highlight(body, f"({cell}-1){direction}{sign}0", style(bg_color=colour))
    form.model_page()


def _ranked(form: Form) -> list[Strip]:
    rows, book = form.plots.rows, form.book
    efficiency = rows.results.get(Field.EFFICIENCY, result_column(Field.EFFICIENCY, []))
    # Ties keep the data's order.
    keys: list[Cell] = [
        round(cell, 8) - row * 1e-12 if isinstance(cell, float) else ""
        for row, cell in enumerate(efficiency.cells, 2)
    ]
    order = [
        i for _, i in sorted((-key, i) for i, key in enumerate(keys) if isinstance(key, float))
    ]
    size, lookup, rank = len(keys) if form.live else len(order), "", ""
    if form.live:
        row = f"ROW($A$2:$A${size + 1})"
        signed = f'ROUND({efficiency.ref},8)*IF(better="lower",-1,1)'
        key = book.workings([Column("Merit", keys)], f'IFERROR({signed}-{row}*1E-12,"")')[0].ref
        places = Column("Place in the data", padded([i + 1.0 for i in order], size))
        found = f'IF({row}-1>COUNT({key}),"",MATCH(LARGE({key},{row}-1),{key},0))'
        place = book.workings([places], found)[0].ref
        lookup, rank = f"LOOKUP({place}+0,ROW({key})-1,", f'IF({place}="","",ROW({place})-1)'

    def in_order(title: str, column: Column, is_data: bool = False) -> Strip:
        cells = padded([column.cells[i] for i in order], size)
        formula = f"{lookup}{column.ref})"
        return Strip(
            [column._replace(name=title, cells=cells, ref="")],
            formula,
            "data" if is_data else "series",
        )

    name = rows.label or rows.number._replace(key=None)
    ranks = result_column(Field.RANK, padded([float(i) for i in range(1, len(order) + 1)], size))
    return [
        in_order("Name" if form.live else name.name, name, is_data=True),
        Strip([ranks], rank),
        in_order("Actual", rows.y, is_data=True),
        in_order("Expected", rows.results[Field.FITTED]),
        in_order("Difference", rows.results[Field.RESIDUAL]),
        in_order("Efficiency", efficiency),
    ]
