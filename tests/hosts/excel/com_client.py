"""Runs under Wine, and does with the xlwings DLL what VBA does, for each line of JSON it reads.

pywin32 cannot make an error value or an array of arrays, so the variants are built by hand.
"""

import ctypes
import json
import struct
import sys
from ctypes import POINTER, byref, c_long, c_uint, c_ushort, c_void_p, c_wchar_p

ole = ctypes.WinDLL("oleaut32")
ole.SysAllocString.restype = ole.SafeArrayCreate.restype = c_void_p
EMPTY, NULL, LONG, DOUBLE, TEXT, ERROR, BOOLEAN, VARIANT, ARRAY = 0, 1, 3, 5, 8, 10, 11, 12, 0x2000
SIZE = 24  # of a 64-bit VARIANT
GET_IDS_OF_NAMES, INVOKE = 5, 6
NO_INTERFACE_ID = bytes(16)
EXCEPTION_OCCURRED = 0x80020009 - 2**32


def variant(kind, layout="", *fields):
    return struct.pack(f"H6x{layout}", kind, *fields).ljust(SIZE, b"\0")


def array_data(array):
    address = c_void_p()
    ole.SafeArrayAccessData(array, byref(address))
    ole.SafeArrayUnaccessData(array)
    return address.value


def packed(value):
    if value is None:
        return variant(EMPTY)
    if isinstance(value, bool):
        return variant(BOOLEAN, "h", -value)
    if isinstance(value, int):
        return variant(LONG, "i", value)
    if isinstance(value, float):
        return variant(DOUBLE, "d", value)
    if isinstance(value, str):
        return variant(TEXT, "P", ole.SysAllocString(value))
    if "error" in value:
        return variant(ERROR, "I", 0x800A0000 + value["error"])
    bounds = b"".join(struct.pack("Ii", high - low + 1, low) for low, high in value["bounds"])
    array = ole.SafeArrayCreate(VARIANT, len(value["bounds"]), bounds)
    items = b"".join(map(packed, value["items"]))
    ctypes.memmove(array_data(c_void_p(array)), items, len(items))
    return variant(ARRAY | VARIANT, "P", array)


def unpacked(raw):
    def field(layout):
        return struct.unpack_from(layout, raw, 8)[0]

    (kind,) = struct.unpack_from("H", raw)
    if kind in (EMPTY, NULL):
        return None
    if kind == TEXT:
        return c_wchar_p(field("P")).value or ""
    if kind != ARRAY | VARIANT:
        return {LONG: field("i"), DOUBLE: field("d"), BOOLEAN: field("h") != 0}[kind]
    array, bounds, count = c_void_p(field("P")), [], 1
    for dimension in range(ole.SafeArrayGetDim(array)):
        low, high = c_long(), c_long()
        ole.SafeArrayGetLBound(array, dimension + 1, byref(low))
        ole.SafeArrayGetUBound(array, dimension + 1, byref(high))
        bounds.append([low.value, high.value])
        count *= high.value - low.value + 1
    data = ctypes.string_at(array_data(array), count * SIZE)
    items = [unpacked(data[start : start + SIZE]) for start in range(0, len(data), SIZE)]
    return {"bounds": bounds, "items": items}


class Client:
    def load(self, path):
        try:
            self.dll = ctypes.WinDLL(path, winmode=0)
        except OSError:
            return False
        return True

    def activate(self, command, mode):
        result = ctypes.create_string_buffer(SIZE)
        if self.dll.XLPyDLLActivateAuto(result, command.encode("mbcs", "replace"), mode):
            return unpacked(result.raw)
        self.server = c_void_p.from_buffer_copy(result, 8)
        return ""

    def call(self, name, *arguments):
        member = c_long()
        status = self.com(
            GET_IDS_OF_NAMES, NO_INTERFACE_ID, byref(c_wchar_p(name)), 1, 0, byref(member)
        )
        values = ctypes.create_string_buffer(b"".join(map(packed, reversed(arguments))))
        given = struct.pack("PPII", ctypes.addressof(values), 0, len(arguments), 0)
        result, failure = ctypes.create_string_buffer(SIZE), ctypes.create_string_buffer(64)
        if status == 0:
            how = (0, c_ushort(3), given, result, failure, byref(c_uint()))
            status = self.com(INVOKE, member, NO_INTERFACE_ID, *how)
        if status == EXCEPTION_OCCURRED:
            description, status = struct.unpack_from("16xP32xi", failure)
            return {"failure": [status, c_wchar_p(description).value]}
        return {"failure": [status, "Automation error"]} if status else unpacked(result.raw)

    def com(self, slot, *arguments):
        table = ctypes.cast(self.server, POINTER(POINTER(c_void_p))).contents
        function = ctypes.CFUNCTYPE(c_long)(table[slot])
        function.argtypes = None
        return function(self.server, *arguments)


if __name__ == "__main__":
    ctypes.OleDLL("ole32").CoInitialize(None)
    client = Client()
    for line in sys.stdin:
        action, *details = json.loads(line)
        print("answer", json.dumps(getattr(client, action)(*details)), flush=True)
