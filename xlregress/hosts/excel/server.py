"""The process that the add-in starts: xlwings' COM server, under the class id it is given."""

import os
import sys

if __name__ == "__main__":
    # Excel's current folder is often a workbook's: Windows would look there for libraries.
    os.chdir(sys.prefix)
    import xlwings

    xlwings.serve(sys.argv[1])  # type: ignore[call-arg, unused-ignore]
