"""The UNO component behind the worksheet functions. It runs in LibreOffice's own Python."""

from __future__ import annotations

import struct
from typing import Any

import unohelper
from com.sun.star.lang import XServiceInfo
from org.xlregress import XFunctions
from xlregress_worker import SETTINGS, WORKER, WorkerError

SERVICES = (SETTINGS["service"], "com.sun.star.sheet.AddIn")
LEAST_REACH = 100  # ranges are never clipped below this, so that small ones keep their shape
STEP = 4096
(VALUE_ERROR,) = struct.unpack("<d", bytes.fromhex(SETTINGS["value_error"]))


def used_height(rows: tuple[tuple[Any, ...], ...]) -> int:
    """The number of rows down to the last that is not blank."""
    blank = ("",) * len(rows[0])
    end = len(rows)
    while end > STEP and rows[end - STEP : end].count(blank) == STEP:
        end -= STEP
    while end and rows[end - 1] == blank:
        end -= 1
    return end


def clipped(arguments: tuple[Any, ...]) -> list[Any]:
    """Whole columns without their blank million rows: all to one height, so they stay aligned."""
    reach = max([LEAST_REACH, *(used_height(a) for a in arguments if isinstance(a, tuple))])
    return [a[:reach] if isinstance(a, tuple) else a for a in arguments]


class Functions(unohelper.Base, XFunctions, XServiceInfo):  # type: ignore[misc]
    def __init__(self, context: Any) -> None:
        pass

    def getImplementationName(self) -> str:
        return SERVICES[0]

    def getSupportedServiceNames(self) -> tuple[str, ...]:
        return SERVICES

    def supportsService(self, name: str) -> bool:
        return name in SERVICES


def method(name: str) -> Any:
    def call(self: Functions, *arguments: Any) -> Any:
        try:
            return WORKER.run("function", name, *clipped(arguments))
        except WorkerError as error:
            return ((VALUE_ERROR, str(error)),)

    return call


for function in SETTINGS["functions"]:
    setattr(Functions, function.lower(), method(function))

g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Functions, SERVICES[0], SERVICES)
