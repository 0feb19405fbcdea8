"""Carrying out a plan of the worker's: see `xlregress.hosts.commands.jobs`."""

from __future__ import annotations

import uuid
from typing import Any

import uno
from com.sun.star.beans import PropertyValue
from xlregress_binding import EVERY_CONTENT, at_once, enter, without_undo


def properties(**values: Any) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def load(desktop: Any, path: str, **how: Any) -> Any:
    """A new, untitled document with the file's contents, none of whose macros will run."""
    url = uno.systemPathToFileUrl(path)
    return desktop.loadComponentFromURL(url, "_blank", 0, properties(AsTemplate=True, **how))


def follow(document: Any, plan: list[tuple[str, ...]]) -> None:
    for kind, *details in plan:
        if kind == "formula":
            sheet, address, formula, array = details
            cells = document.Sheets[sheet].getCellRangeByName(address)
            cells.clearContents(EVERY_CONTENT)
            enter(cells, formula, bool(array))
        elif kind == "hide":
            document.Sheets[details[0]].IsVisible = False


def add_sheets(desktop: Any, document: Any, plan: list[tuple[str, ...]]) -> None:
    """All of the plan's sheets or, on a failure, none."""
    source = load(desktop, plan[0][1], Hidden=True)
    sheets, names = document.Sheets, source.Sheets.ElementNames
    first, was_modified = sheets.Count, document.isModified()
    with without_undo(document), at_once(document):
        try:
            _rename_conditional_styles(source)
            for name in names:
                sheets.importSheet(source, name, sheets.Count)
            for name in names:
                for old, new in zip(source.Sheets[name].Charts, sheets[name].Charts):
                    _point_at_copies(old.EmbeddedObject, new.EmbeddedObject, document)
            follow(document, plan)
        except Exception:
            for name in sheets.ElementNames[first:]:
                sheets.removeByName(name)
            document.setModified(was_modified)
            raise
        finally:
            frozen_rows = _frozen_rows(source)
            source.close(True)
    view = document.CurrentController
    for name, rows in frozen_rows.items():
        if sheets[name].IsVisible:
            view.setActiveSheet(sheets[name])
            view.freezeAtPosition(0, rows)
    view.setActiveSheet(sheets[first])


def _frozen_rows(document: Any) -> dict[str, int]:
    view, found = document.CurrentController, {}
    for sheet in document.Sheets:
        view.setActiveSheet(sheet)
        if view.hasFrozenPanes():
            found[sheet.Name] = view.SplitRow
    return found


def _rename_conditional_styles(source: Any) -> None:
    """Every loaded file numbers these from 1, so a second report would get the first one's."""
    prefix = f"xlregress {uuid.uuid4().hex[:6]} "
    styles = source.StyleFamilies["CellStyles"]
    for name in styles.ElementNames:
        if name.startswith("ConditionalStyle"):
            styles[name].Name = prefix + name.rpartition("_")[2]


def _sequences(chart: Any) -> list[Any]:
    kinds = chart.FirstDiagram.CoordinateSystems[0].ChartTypes
    return [part for kind in kinds for series in kind.DataSeries for part in series.DataSequences]


def _point_at_copies(old: Any, new: Any, document: Any) -> None:
    """Calc imports one sheet at a time, and cuts a chart off from data on any other."""
    provider = document.createInstance("com.sun.star.chart2.data.DataProvider")

    def copied(sequence: Any) -> Any:
        copy = provider.createDataSequenceByRangeRepresentation(sequence.SourceRangeRepresentation)
        copy.Role = sequence.Role
        return copy

    new.lockControllers()
    new.attachDataProvider(provider)
    new.attachNumberFormatsSupplier(document)
    for theirs, ours in zip(_sequences(old), _sequences(new)):
        ours.setValues(copied(theirs.Values))
        ours.setLabel(theirs.Label and copied(theirs.Label))
    new.unlockControllers()
