"""Keeps a document's xlregress formulas working. One that has none is never changed."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import unohelper
from com.sun.star.awt import XCallback
from com.sun.star.util import XChangesListener, XModifyListener
from xlregress_binding import candidates, enter_all, everywhere, mended, without_undo
from xlregress_worker import WorkerError

ERROR_RESULTS = 4  # com.sun.star.sheet.FormulaResult


class Watcher(unohelper.Base, XChangesListener, XModifyListener, XCallback):  # type: ignore[misc]
    """Mends formulas as the document opens, as they are typed, and as their data gains an error."""

    def __init__(self, document: Any, later: Any) -> None:
        """`later` is an AsyncCallback: Calc is still in the middle of an edit when it tells us."""
        self._document, self._later = document, later
        self._edited: list[Any] = []
        self._is_due = False
        entries = everywhere(document)
        self._has_ours = bool(entries)
        with suppress(WorkerError):  # the cells themselves say so
            self._bind(mended(document, entries))
        document.addChangesListener(self)
        document.addModifyListener(self)

    def _bind(self, entries: list[Any]) -> None:
        if entries:
            was_modified = self._document.isModified()
            with without_undo(self._document):
                enter_all(self._document, entries)
            if self._document.isModified() != was_modified:
                self._document.setModified(was_modified)

    def changesOccurred(self, event: Any) -> None:
        self._edited += [change.ReplacedElement for change in event.Changes]
        self.modified(event)

    def modified(self, event: Any) -> None:
        if not self._is_due:
            self._is_due = True
            self._later.addCallback(self, None)

    def notify(self, data: Any) -> None:
        edited, self._edited = self._edited, []
        try:
            with suppress(WorkerError):
                if self._document:
                    self._mend(edited)
        finally:
            self._is_due = False

    def _mend(self, edited: list[Any]) -> None:
        document = self._document
        # Calc reports no change for Ctrl+Shift+Enter, but leaves the block selected.
        if hasattr(selected := document.CurrentSelection, "getCellByPosition"):
            edited.append(selected.getCellByPosition(0, 0))
        entries = [entry for cells in edited for entry in candidates(cells)]
        self._has_ours = self._has_ours or bool(entries)
        for sheet in document.Sheets if self._has_ours else ():
            entries += candidates(sheet.queryFormulaCells(ERROR_RESULTS))
        better = mended(document, list({e.cells.AbsoluteName: e for e in entries}.values()))
        if not better:
            return
        undo = document.UndoManager
        if undo.isUndoPossible():
            undo.enterHiddenUndoContext()  # one Undo takes back the edit and its mending
        else:
            undo.enterUndoContext("Repair Formulas")
        try:
            enter_all(document, better)
        finally:
            undo.leaveUndoContext()

    def disposing(self, event: Any) -> None:
        self._document = None
