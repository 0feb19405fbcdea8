import csv
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from xlregress.files import read_table
from xlregress.sheet.cells.values import CellError
from xlregress.vocabulary.errors import RegressionError

CLEAN = "Region,Price,Sales\nNorth,1.5,1200\nSouth,-2.25,950\nNorth,3,14100.5\n"
EXPECTED = {
    "Region": ["North", "South", "North"],
    "Price": [1.5, -2.25, 3],
    "Sales": [1200, 950, 14100.5],
}
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = "Region;Price;Sales\nNorth;1,5;1.200\nSouth;-2,25;950\nNorth;3;14.100,5\n"
seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.csv", saved_as="utf-8", **options):
        path = tmp_path / name
        path.write_bytes(text.encode(saved_as))
        return read_table(path, **options)

    return read


def columns(table):
    return {name: table.column(index) for index, name in enumerate(table.header)}


@pytest.mark.parametrize("wanted", [(), ("sales",), ("Sales", "Price")])
@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        (CLEAN, 2),
        (CLEAN.replace("\n", "\r"), 2),
        (CLEAN.replace("\n", ",\r\n") + ",,,\r\n\r\n", 2),
        (CLEAN.replace(",", "\t"), 2),
        (CLEAN.replace(",", " | "), 2),
        (CLEAN.replace(",", "   "), 2),
        (CLEAN.replace(",", ",,"), 2),
        (CLEAN.replace("1200", '" $1,200 "').replace("-2.25", "(2.25)"), 2),
        (CLEAN.replace("1200", '="1200"'), 2),
        (GERMAN, 2),
        (GERMAN.replace(".", "\u00a0"), 2),
        ("sep=;\r\n" + GERMAN, 3),
        ("Sales, prices, and more\n\n" + GERMAN, 4),
        ("Sales\n" + CLEAN, 3),
        ("Exported,2024-01-05\nRows,3\nBy,The shop\n\n" + CLEAN, 6),
        (",Figures,\n" + CLEAN, 3),
        ("Place,Figures,Figures\n" + CLEAN, 3),
        (f"{HEADER}\n,(EUR),units\n{BODY}", 3),
        (f"{HEADER}\nname,EUR,kg\n{BODY}", 3),
        (CLEAN + "Total,2.25,16250.5\n", 2),
        (CLEAN + "\nGrand total:,,16250.5\nMean,0.75,5416.8\nSD,2.7,7521\n", 2),
        (CLEAN + "N,3,3\nMax,3,14100.5\nAverage,0.75,5416.8\n", 2),
        (CLEAN + "Media,0.75,5416.8\n", 2),
        (CLEAN + ",Total,16250.5\n", 2),
        (GERMAN + "Итого;2,25;16.250,5\n", 2),
        (CLEAN + "Source: Shop survey, 2024, page 3, table 2\n", 2),
        (CLEAN + "Sum,2.25,16250.5\n\nProvisional\n* in euros\nAll rights are reserved\n", 2),
    ],
)
def test_ordinary_forms_read_as_the_clean_file(read, text, first_row, wanted):
    table = read(text, "data.txt", wanted=wanted)
    assert columns(table) == EXPECTED
    assert table.first_row == first_row


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *[("Größe", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")],
        ("Объём продаж", "cp1251"),
        ("Объём продаж", "utf-16"),
        ("Množství", "cp1250"),
    ],
)
def test_encodings(read, word, encoding):
    table = read(CLEAN.replace("Region", word), saved_as=encoding)
    assert table.header == (word, "Price", "Sales")
    assert any("--encoding" in str(note) for note in table.notes) == encoding.startswith("cp")


def test_a_named_encoding_is_used(read):
    table = read(CLEAN.replace("Region", "Größe"), saved_as="mac-roman", encoding="mac-roman")
    assert table.header[0] == "Größe"


def test_commas_in_names_and_numbers_do_not_pass_for_the_separator(read):
    table = read("Price, EUR;Size, m\n1,5;2,5\n3,5;4,5\n")
    assert columns(table) == {"Price, EUR": [1.5, 3.5], "Size, m": [2.5, 4.5]}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a;b\n1,234;1\n", {}, 1.234),
        ("a;b\n1,234;1.5\n", {}, 1234),
        ("a;b\n1.234;1,5\n", {}, 1234),
        ("a,b\n1.234,1\n", {}, 1.234),
        ('a,b\n"1,234",1.5\n', {}, 1234),
        ('a,b\n"1,234",1\n', {"decimal": "comma"}, 1.234),
        ("a;b\n1.234;1\n", {"decimal": "."}, 1.234),
        ("a;b\n1.234;1,5\n2.5;1\n", {}, 1.234),
        ("a,b\n01/02/2008,01/31/2008\n", {}, 39449),
        ("a,b\n01/02/2008,1\n", {"dates": "dmy"}, 39479),
    ],
)
def test_what_settles_an_ambiguous_column(read, text, options, expected):
    assert read(text, **options).column(0)[0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,1\n\n"1,234",2\n', 'row 4, "a": "1,234" could be 1234 or 1.234.*--decimal'),
        ("a;b\n1.234;1\n2;2\n", "row 2.*--decimal"),
        ("a\tb\n950\t1\n1.200\t2\n", "row 3.*--decimal"),
        ("a,b\n01/02/2024,1\n01/03/2024,2\n", "row 2.*1 February 2024.*--dates dmy"),
        ("a;b\n1.5;1\n2,5;2\n", "row 3.*one way"),
    ],
)
def test_an_ambiguous_column_fails_only_when_asked_for(read, text, message):
    table = read(text)
    assert table.column(1)[-1] == 2
    with pytest.raises(RegressionError, match=message):
        table.column(0)


def test_cells_keep_their_kind_and_their_row(read):
    table = read(
        "a,b,c\n1,TRUE,True\nn/a,,\nn/a,false,Unsure\n#DIV/0!,,\nabout 5,TRUE,False\n2,,\n"
    )
    assert columns(table) == {
        "a": [1, None, None, CellError.DIV0, "about 5", 2],
        "b": [True, None, False, None, True, None],
        "c": ["True", None, "Unsure", None, "False", None],
    }


@pytest.mark.parametrize(
    "text",
    [
        "Rating,y\nAverage,1\nGood,2\nAverage,3\n",
        "y,Rating\n1,Poor\n2,Good\n3,Average\n",
        "Name,y\nAnn,1\nBob,2\nMax,3\n",
        "Name,y\nAnn,1\nBob,2\nMax,3\nTotal,6\n",
        "Sector,y\nOil,1\nRetail,2\nMedia,3\n",
        "Season,y\nWinter,1\nSpring,2\nSummer,3\n",
        "Rank,y\n#1,1\n#2,2\n#3,3\n",
        "x,y\n1,1\n2,2\n,3\n",
        "x,y,\n1,1,\n2,2,\n3,3,\n2,2,Mean\n",
        "x,y,z,w\n,1,,\n2,2,2,2\n3,3,3,3\n",
        "x,y\nn.d.,1\n2,2\n3,3\n",
    ],
)
def test_data_is_not_taken_for_a_total_or_a_title(read, text):
    assert columns(read(text))["y"] == [1, 2, 3]


def test_a_row_to_forecast_stays(read):
    assert read(CLEAN + "South,,\n").column(0)[-1] == "South"


def test_rows_left_out_are_noted(read):
    table = read(f"{HEADER}\n,$,kg\nWest,1,1\nEast,2\n{BODY}Total,5.25,16251.5\nSource: us\n")
    assert list(map(str, table.notes)) == [
        "Row 8 was left out as a total or other summary. To fit such rows too, add the option "
        "totals=keep.",
        "Row 9 was left out as a note.",
        "Cells are missing from the end of row 4.",
    ]


def test_a_wanted_name_finds_the_header_below_other_figures(read):
    table = read("Period,2024-01-01,2024-06-30\n\n" + CLEAN, wanted=["Sales"])
    assert (columns(table), table.first_row) == (EXPECTED, 4)


@pytest.mark.parametrize("last", ["Total,9,9", "Mean,9,", "Some more words,,"])
def test_an_analysis_beside_the_table_costs_it_no_rows(read, last):
    beside = [",,", "Summary,,", ",,", "Groups,Count,Sum", "a,1,2", "b,3,4", last]
    table = ["x,y", *(f"{i},{2 * i}" for i in range(6))]
    text = "\n".join(map(",,".join, zip(table, beside, strict=True)))
    assert columns(read(text))["y"] == [0, 2, 4, 6, 8, 10]


def test_a_second_table_below_is_not_taken_for_the_first(read):
    table = read("x,y,,,\n" + "1,2,,,\n" * 12 + "\nx,y,fit,error,z\n" + "1,2,3,4,5\n" * 30)
    assert table.first_row == 2
    assert table.column(1) == [2] * 12


def test_no_header(read):
    table = read("My data\n" + BODY)
    assert (table.header, table.first_row) == (("Column A", "Column B", "Column C"), 2)
    assert table.column(table.find("b")) == table.column(table.find("2")) == EXPECTED["Price"]


def test_numbers_as_names(read):
    assert read("Country,2019,2020\nPeru,1,2\nChad,3,4\n").header == ("Country", "2019", "2020")
    assert read("Rat,10,20\nAl,1,2\nBo,3,4\n", wanted=["20"]).header == ("Rat", "10", "20")
    assert read("1990,2000\n1991,2050\n1992,2100\n").first_row == 1


def test_finding_columns(read):
    table = read(",B,Unit  Cost,x,X,Size,Size\n,1,2,3,4,5,6\n")
    assert table.header == ("B", "Unit Cost", "x", "X", "Size (F)", "Size (G)")
    assert [table.find(name) for name in ("b", " unitcost", "X", "G", "3")] == [0, 1, 3, 5, 1]
    with pytest.raises(RegressionError, match=r'2 columns named "size"\. Choose F for .* or G for'):
        table.find("size")
    with pytest.raises(RegressionError, match='Did you mean "Unit Cost"'):
        table.find("Unit cots")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        (HEADER, {}, "no rows of data"),
        (CLEAN.replace("1200", "1,200"), {}, "Row 2 of data.csv has 4 cells"),
        (CLEAN.replace("South", '"South'), {}, "Row 3 of data.csv has a quotation mark"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", {"name": "data.txt"}, "Row 3 of data.txt has 2 cells"),
        ("<html><table></table></html>", {"name": "data.xls"}, "is a web page"),
        ("%PDF\x01\x02\x03", {}, "neither a workbook nor"),
        ("a,b\n1,é\n", {"saved_as": "cp1252", "encoding": "utf-8"}, "Line 2.*--encoding"),
        (CLEAN, {"encoding": "klingon"}, "not an encoding"),
        (CLEAN, {"decimal": "dot"}, "--decimal takes point or comma"),
        pytest.param("1,2\n" * 1_048_577, {}, "1,048,576 rows", id="too long"),
        pytest.param("1," * 16_385, {}, "16,384 columns", id="too wide"),
    ],
)
def test_refusals_name_the_cause(read, text, options, message):
    with pytest.raises(RegressionError, match=message):
        read(text, **options)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(RegressionError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(RegressionError, match="There is no file"):
        read_table(tmp_path / "absent.csv")


def test_text_named_as_a_workbook(read):
    assert columns(read(CLEAN.replace(",", "\t"), "export.xls")) == EXPECTED


@seeded
@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.integers(-999, 999)), min_size=1, max_size=6),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t.", ",,", "|."]),
)
def test_what_is_written_is_read(tmp_path, rows, marks):
    separator, decimal = marks
    path = tmp_path / "data.csv"
    with path.open("w", newline="") as file:
        texts = [[str(number).replace(".", decimal) for number in row] for row in rows]
        csv.writer(file, delimiter=separator).writerows([["x", "y"], *texts])
    table = read_table(path, decimal=decimal)
    assert list(zip(*columns(table).values(), strict=True)) == rows


@seeded
@given(st.lists(st.sampled_from([*re.split("(,|\n)", CLEAN), *';"\t é', "Total", "NA", "Media"])))
def test_any_text_gives_a_table_or_a_message(read, pieces):
    try:
        table = read("".join(pieces), "data.txt", wanted=["Price", "Sales"])
        assert {len(column) for column in columns(table).values()} == {len(table.rows)}
    except RegressionError as error:
        assert "data.txt" in str(error)


@pytest.mark.parametrize("text", ["NA,n/a\nNA,NA", "-,-\n-,-\nx,y", "#N/A\n#N/A\n"])
def test_a_file_of_gaps_alone_lacks_the_column(read, text):
    with pytest.raises(RegressionError, match=r"Sales|no rows of data"):
        read(text, wanted=["Sales"]).find("Sales")
