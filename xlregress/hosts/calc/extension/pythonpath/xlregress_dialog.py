"""The one dialog that every analysis shows: its ranges, and the settings that it heeds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import unohelper
from com.sun.star.awt import XActionListener, XFocusListener, XTopWindowListener
from com.sun.star.view import XSelectionChangeListener
from xlregress_worker import SETTINGS

# As last used, in the order in which the worker takes them.
CHOSEN: dict[str, Any] = {"model": "linear", "level": "95%", "zero": 0, "live": 1, "options": ""}
WIDTH, MARGIN, LINE, BUTTON = 250, 8, 13, 46  # in the dialog's units
INSIDE = WIDTH - 2 * MARGIN
GREY, RED = 0x66717E, 0xB3261E
POSITION = 3  # com.sun.star.awt.PosSize
HINT = (
    "To change a range, click its box and then select cells on the sheet. Hold Ctrl to add columns "
    "that are not adjacent."
)


class Dialog(
    unohelper.Base,  # type: ignore[misc]
    XActionListener,  # type: ignore[misc]
    XFocusListener,  # type: ignore[misc]
    XSelectionChangeListener,  # type: ignore[misc]
    XTopWindowListener,  # type: ignore[misc]
):
    """It is modeless, so that ranges can be picked on the sheet while it is open.

    `accept` gets the typed addresses, and returns "" or else a message, which keeps it open.
    """

    def __init__(
        self,
        create: Callable[[str], Any],
        view: Any,
        command: str,
        prompts: list[tuple[str, ...]],
        accept: Callable[[list[str]], str],
    ) -> None:
        self._view, self._accept, self._home = view, accept, view.ActiveSheet.AbsoluteName
        self._heeded, self._top = SETTINGS["menu"]["heeded"][command], MARGIN
        self._boxes = [f"range {i}" for i in range(len(prompts))]
        self._picking = self._boxes[0]
        self._model = create("com.sun.star.awt.UnoControlDialogModel")
        self._lay_out(prompts)
        self._window = window = create("com.sun.star.awt.UnoControlDialog")
        window.setModel(self._model)
        parent = view.Frame.ContainerWindow
        window.createPeer(parent.Toolkit, parent)
        for name in ("ok", "cancel"):
            window.getControl(name).addActionListener(self)
        for name in self._boxes:
            window.getControl(name).addFocusListener(self)
        window.addTopWindowListener(self)
        view.addSelectionChangeListener(self)
        clear_of_the_data = max(parent.PosSize.Width - window.PosSize.Width - 80, 0)
        window.setPosSize(clear_of_the_data, 170, 0, 0, POSITION)
        window.setVisible(True)
        window.getControl(self._picking).setFocus()

    def _lay_out(self, prompts: list[tuple[str, ...]]) -> None:
        for box, (_, prompt, address) in zip(self._boxes, prompts):
            self._add("FixedText", f"{box} label", MARGIN, INSIDE, Label=prompt)
            self._top += LINE - 3
            self._add("Edit", box, MARGIN, INSIDE, Text=address.replace(",", ";"))
            self._top += LINE + 6
        for name, (label, tip) in SETTINGS["menu"]["settings"].items():
            if name in self._heeded:
                self._add_setting(name, label, tip)
                self._top += LINE + 2
        note = {"Height": 3 * LINE, "MultiLine": True, "TextColor": GREY, "VerticalAlign": 1}
        self._add("FixedText", "message", MARGIN, INSIDE, Label=HINT, **note)
        self._top += 3 * LINE
        right = WIDTH - MARGIN - BUTTON
        self._add("Button", "cancel", right - BUTTON - 4, BUTTON, Label="Cancel", PushButtonType=2)
        self._add("Button", "ok", right, BUTTON, Label="OK", DefaultButton=True)
        self._model.Title = prompts[0][0]
        self._model.Width, self._model.Height = WIDTH, self._top + LINE + MARGIN

    def _add_setting(self, name: str, label: str, tip: str) -> None:
        left, value = MARGIN + 46, CHOSEN[name]
        width, choices = WIDTH - MARGIN - left, SETTINGS["menu"]["choices"].get(name)
        if not isinstance(value, str):
            self._add("CheckBox", name, left, width, Label=label, State=value, HelpText=tip)
            return
        self._add("FixedText", f"{name} label", MARGIN, 44, Label=label, VerticalAlign=1)
        listed = {"Dropdown": True, "LineCount": 8, "StringItemList": tuple(choices or ())}
        kind, more = ("ComboBox", listed) if choices else ("Edit", {})
        self._add(kind, name, left, width, **more, Text=value, HelpText=tip)

    def _add(self, kind: str, name: str, left: int, width: int, **rest: Any) -> None:
        control = self._model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model")
        place = {"PositionX": left, "PositionY": self._top, "Width": width, "Height": LINE}
        for key, value in {"Name": name, **place, **rest}.items():
            setattr(control, key, value)
        self._model.insertByName(name, control)

    def focusGained(self, event: Any) -> None:
        self._picking = event.Source.Model.Name

    def selectionChanged(self, event: Any) -> None:
        selected = self._view.Selection
        if hasattr(selected, "AbsoluteName"):  # cells, rather than a chart
            at_home = self._view.ActiveSheet.AbsoluteName == self._home
            sheet = self._home.rpartition(".")[0] + "."
            text = selected.AbsoluteName
            self._model[self._picking].Text = (
                text.replace(sheet, "").replace("$", "") if at_home else text
            )

    def actionPerformed(self, event: Any) -> None:
        if event.Source.Model.Name == "ok":
            for name in self._heeded:
                control = self._model[name]
                CHOSEN[name] = control.Text if isinstance(CHOSEN[name], str) else control.State
            addresses, note = [self._model[box].Text for box in self._boxes], self._model["message"]
            note.Label, note.TextColor = "Working...", GREY
            if message := self._accept(addresses):
                note.Label, note.HelpText, note.TextColor = message, message, RED
                return
        self.windowClosing(event)

    def windowClosing(self, event: Any) -> None:
        self._view.removeSelectionChangeListener(self)
        self._window.dispose()

    def _ignore(self, event: Any) -> None:
        pass

    windowOpened = windowClosed = windowMinimized = windowNormalized = _ignore
    windowActivated = windowDeactivated = focusLost = disposing = _ignore
