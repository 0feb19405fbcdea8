"""Reports and templates: a study becomes a book of plain data, which `save` writes as .xlsx."""

from xlregress.workbooks.book import Book, Column, Formula
from xlregress.workbooks.reporting import report
from xlregress.workbooks.saving import save
from xlregress.workbooks.study import References, Study
from xlregress.workbooks.templates import TEMPLATES, template

__all__ = [
    "TEMPLATES",
    "Book",
    "Column",
    "Formula",
    "References",
    "Study",
    "report",
    "save",
    "template",
]
