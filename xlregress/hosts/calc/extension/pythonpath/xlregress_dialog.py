"""The one dialog that every analysis shows: its ranges, and the settings that it heeds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import unohelper
from com.sun.star.awt import XActionListener, XTopWindowListener
from com.sun.star.sheet import XRangeSelectionListener
from xlregress_sheets import properties
from xlregress_worker import SETTINGS

# As last used, in the order in which the worker takes them.
CHOSEN: dict[str, Any] = {"model": "linear", "level": "95%", "zero": 0, "live": 1, "options": ""}
WIDTH, MARGIN, LINE, BUTTON = 250, 8, 13, 46  # in the dialog's units


class Dialog(unohelper.Base, XActionListener, XTopWindowListener, XRangeSelectionListener):  # type: ignore[misc]
    """It is modeless, so that the sheet can be scrolled and ranges picked while it is open.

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
        self._view, self._accept, self._prompts = view, accept, prompts
        self._heeded, self._picking, self._top = SETTINGS["menu"]["heeded"][command], "", MARGIN
        self._model = create("com.sun.star.awt.UnoControlDialogModel")
        self._lay_out()
        self._window = create("com.sun.star.awt.UnoControlDialog")
        self._window.setModel(self._model)
        parent = view.Frame.ContainerWindow
        self._window.createPeer(create("com.sun.star.awt.Toolkit"), parent)
        for name in ("ok", "cancel", *(f"pick {i}" for i in range(len(prompts)))):
            self._window.getControl(name).setActionCommand(name)
            self._window.getControl(name).addActionListener(self)
        self._window.addTopWindowListener(self)
        outer, inner = parent.PosSize, self._window.PosSize
        self._window.setPosSize(max(outer.Width - inner.Width - 60, 0), 170, 0, 0, 3)
        self._window.setVisible(True)
        self._window.getControl("range 0").setFocus()

    def _lay_out(self) -> None:
        inside, right = WIDTH - 2 * MARGIN, WIDTH - MARGIN - BUTTON
        for i, (_, prompt, address) in enumerate(self._prompts):
            self._add("FixedText", f"prompt {i}", MARGIN, inside, Label=prompt)
            self._top += LINE - 3
            self._add(
                "Edit", f"range {i}", MARGIN, inside - BUTTON - 4, Text=address.replace(",", ";")
            )
            self._add("Button", f"pick {i}", right, BUTTON, Label="Select...")
            self._top += LINE + 6
        for name, (label, tip) in SETTINGS["menu"]["settings"].items():
            if name in self._heeded:
                self._add_setting(name, label, tip)
                self._top += LINE + 2
        self._add(
            "FixedText", "message", MARGIN, inside, 3 * LINE, MultiLine=True, TextColor=0xB3261E
        )
        self._top += 3 * LINE
        self._add("Button", "cancel", right - BUTTON - 4, BUTTON, Label="Cancel", PushButtonType=2)
        self._add("Button", "ok", right, BUTTON, Label="OK", DefaultButton=True)
        self._model.Title = self._prompts[0][0]
        self._model.Width, self._model.Height = WIDTH, self._top + LINE + MARGIN

    def _add_setting(self, name: str, label: str, tip: str) -> None:
        left, value = MARGIN + 46, CHOSEN[name]
        width, choices = WIDTH - MARGIN - left, SETTINGS["menu"]["choices"].get(name)
        if not isinstance(value, str):
            self._add("CheckBox", name, left, width, Label=label, State=value, HelpText=tip)
            return
        self._add("FixedText", f"{name} label", MARGIN, 44, Label=label, VerticalAlign=1)
        listed = {"Dropdown": True, "StringItemList": tuple(choices)} if choices else {}
        kind = "ComboBox" if choices else "Edit"
        self._add(kind, name, left, width, **listed, Text=value, HelpText=tip)

    def _add(
        self, kind: str, name: str, left: int, width: int, height: int = LINE, **rest: Any
    ) -> None:
        control = self._model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model")
        place = {"PositionX": left, "PositionY": self._top, "Width": width, "Height": height}
        for key, value in {**place, **rest}.items():
            setattr(control, key, value)
        self._model.insertByName(name, control)

    def actionPerformed(self, event: Any) -> None:
        if event.ActionCommand == "cancel":
            self._window.dispose()
        elif event.ActionCommand == "ok":
            self._finish()
        else:
            self._pick(int(event.ActionCommand.split()[1]))

    def _finish(self) -> None:
        for name in self._heeded:
            control = self._model[name]
            CHOSEN[name] = control.Text if isinstance(CHOSEN[name], str) else control.State
        message = self._accept([self._model[f"range {i}"].Text for i in range(len(self._prompts))])
        if message:
            self._model["message"].Label = self._model["message"].HelpText = message
        else:
            self._window.dispose()

    def _pick(self, prompt: int) -> None:
        self._picking = f"range {prompt}"
        self._window.setVisible(False)
        self._view.addRangeSelectionListener(self)
        title = f"{self._prompts[prompt][1]}. Hold Ctrl for more"
        self._view.startRangeSelection(properties(Title=title, MultiSelection=True))

    def done(self, event: Any) -> None:
        if event.RangeDescriptor:
            self._model[self._picking].Text = event.RangeDescriptor
        self.aborted(event)

    def aborted(self, event: Any) -> None:
        self._view.removeRangeSelectionListener(self)
        self._window.setVisible(True)

    def windowClosing(self, event: Any) -> None:
        self._window.dispose()

    def _ignore(self, event: Any) -> None:
        pass

    windowOpened = windowClosed = windowMinimized = windowNormalized = _ignore
    windowActivated = windowDeactivated = disposing = _ignore
