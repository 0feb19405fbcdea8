"""Draw the pictures in this folder again: python -m docs.images.regenerate

Each is a page that LibreOffice Calc printed, with the extension calculating the templates. It
needs LibreOffice with python3-uno, pdftoppm and ImageMagick.
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.hosts.calc.office import Office, install_extension
from tests.workbooks.reading import InCalc, saved
from xlregress.workbooks import Book, report, template
from xlregress.workbooks.content import examples

DOTS_PER_INCH = 130
PICTURES = {  # name: (book, sheet, the share of its first page to keep)
    "report": (lambda: report(examples.URAL), "Report", 0.93),
    "report-checks": (lambda: report(examples.STACK_LOSS), "Checks", 0.93),
    "report-residuals": (lambda: report(examples.STACK_LOSS), "Residuals", 0.9),
    "template-curve-comparison": (lambda: template("curve_comparison"), "Results", 0.93),
    "template-regression-scale": (lambda: template("regression_scale"), "Results", 0.84),
    "template-efficiency-ranking": (lambda: template("efficiency_ranking"), "Results", 0.93),
}


def print_sheet(office: Office, book: Book, sheet: str, folder: Path) -> Path:
    with InCalc(office, saved(book, folder)) as calc:
        for other in calc.document.Sheets:
            other.IsVisible = True
        for other in calc.document.Sheets:
            other.IsVisible = other.Name == sheet
        calc.opened.save(folder / "sheet.pdf", "calc_pdf_Export")
    return folder / "sheet.pdf"


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        install_extension(folder)
        with Office(folder) as office:
            for name, (make, sheet, share) in PICTURES.items():
                pdf = print_sheet(office, make(), sheet, folder)
                page = ["pdftoppm", "-r", str(DOTS_PER_INCH), "-png", "-singlefile"]
                subprocess.run([*page, pdf, folder / "page"], check=True)
                cut = f"-crop 100%x{share:.0%}+0+0 +repage -trim -bordercolor white -border 20"
                small = ["+dither", "-colors", "128", "-strip"]
                target = Path(__file__).with_name(f"{name}.png")
                convert = ["convert", folder / "page.png", *cut.split(), *small, target]
                subprocess.run(convert, check=True)


if __name__ == "__main__":
    main()
