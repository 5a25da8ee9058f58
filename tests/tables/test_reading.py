import io
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from sampling import share_of

from stepper import InputError, dataset, datasets, read_matrix, read_table
from stepper.core.files import course_folder
from stepper.exports.spreadsheet import write_table
from stepper.tables.cells import parse_number
from stepper.tables.grid import Unsettled

TOWNS = pd.DataFrame(
    {"x": [1.5, -3.0, 7.25], "y": [2, 40, 6]}, pd.Index(["Brno", "New York", "北京"], name="town")
)


def czech(text):
    return text.replace(",", ";").replace(".", ",")


def aligned(text):
    return "\n".join(
        f"{label:<26}" + "".join(f"{cell:>22}" for cell in cells)
        for label, *cells in (line.split(",") for line in text.splitlines())
    )


FORMS = {
    "clean": str,
    "czech": czech,
    "tabs": lambda text: text.replace(",", "\t"),
    "czech tabs": lambda text: czech(text).replace(";", "\t"),
    "aligned": aligned,
    "czech aligned": lambda text: aligned(text).replace(".", ","),
    "spaces": lambda text: text.replace(",", " "),
    "windows": lambda text: "\ufeffsep=;\r\n" + czech(text).replace("\n", "\r\n"),
    "titled": lambda text: "Results of 1984, second edition\n\n" + text,
    "titled aligned": lambda text: "Table 3. Results of the survey in 1984\n" + aligned(text),
    "gaps": lambda text: (
        ",,\n" + "\n\n".join(f",{x.replace(',', ',,')}," for x in text.split("\n"))
    ),
    "padded": lambda text: text.replace(",", " , ").replace("-", "−"),
    "quoted": lambda text: "\n".join('"' + x.replace(",", '","') + '"' for x in text.splitlines()),
    "markdown": lambda text: "\n".join(f"| {x.replace(',', ' | ')} |" for x in text.splitlines()),
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_variants_of_the_bundled_tables_read_the_same(form):
    for name in datasets().index:
        text = (course_folder("datasets") / f"{name}.csv").read_text(encoding="utf-8")
        if form == "spaces" and " " in text.splitlines()[0]:
            continue  # nothing would show where a heading of two words ends
        assert_frame_equal(read_table(FORMS[form](text)), dataset(name), obj=name)


@pytest.mark.parametrize(
    ("text", "labels", "columns", "values"),
    [
        ("A,1,2\nB,3,4", ["A", "B"], ["x1", "x2"], [[1, 2], [3, 4]]),
        ("x,y\n1,2\n2,4\n3,1", [1, 2, 3], ["x", "y"], [[1, 2], [2, 4], [3, 1]]),
        ("8 9\n6 2", [1, 2], ["x1", "x2"], [[8, 9], [6, 2]]),
        ("1,5 2,5\n3,5 4", [1, 2], ["x1", "x2"], [[1.5, 2.5], [3.5, 4]]),
        ("1, 5\n3, 4", [1, 2], ["x1", "x2"], [[1, 5], [3, 4]]),
        ("112 54 38", [1, 2, 3], ["x"], [[112], [54], [38]]),
        ("A1=(2,10), A2=(2,5).", ["A1", "A2"], ["x1", "x2"], [[2, 10], [2, 5]]),
        ("(1,5; 2)\n(3; 4)", [1, 2], ["x1", "x2"], [[1.5, 2], [3, 4]]),
        ("名称，身高\n甲，170\n乙，180", ["甲", "乙"], ["身高"], [[170], [180]]),
        ("x,unit\n8,1\n6,2", [1, 2], ["x"], [[8], [6]]),
        ("name x\nSite 1 39\nSite 2 35", ["Site 1", "Site 2"], ["x"], [[39], [35]]),
        ("Site 1, 4.2\nSite 2, 7", ["Site 1", "Site 2"], ["x"], [[4.2], [7]]),
        ("Survey of 2020\n\n1 3 6\n6 6 7", [1, 2], ["x1", "x2", "x3"], [[1, 3, 6], [6, 6, 7]]),
        ("[0, 2, 7]", [1, 2, 3], ["x"], [[0], [2], [7]]),
        ("[[8, 9], [6, 2]]", [1, 2], ["x1", "x2"], [[8, 9], [6, 2]]),
        ("height\n1.5\n2", [1, 2], ["height"], [[1.5], [2]]),
        ("id,x\nNA,1\n001,2\n1951,3", ["NA", "001", "1951"], ["x"], [[1], [2], [3]]),
        ("k,x\n001,1\n002,2", ["001", "002"], ["x"], [[1], [2]]),
        ("k,x\nNA,1\nEU,2", ["NA", "EU"], ["x"], [[1], [2]]),
        ("x,year\n5,1951\n3,1960", [1951, 1960], ["x"], [[5], [3]]),
        ("x,town\n5,A\n3,B", ["A", "B"], ["x"], [[5], [3]]),
        (",a,b\n0,5,6\n1,7,9", [0, 1], ["a", "b"], [[5, 6], [7, 9]]),
        ("   a  b\nP 10  6\nQ  7  9", ["P", "Q"], ["a", "b"], [[10, 6], [7, 9]]),
        ("site;1993;1994\nA;1;2\nB;3;4", ["A", "B"], ["1993", "1994"], [[1, 2], [3, 4]]),
        ("Site 1  3  4\nSite 2  5  6", ["Site 1", "Site 2"], ["x1", "x2"], [[3, 4], [5, 6]]),
        (
            "town  mean age\nNew York  31\nRome  45",
            ["New York", "Rome"],
            ["mean age"],
            [[31], [45]],
        ),
        ('k,x\n"Korea, South",1\nPeru,2', ["Korea, South", "Peru"], ["x"], [[1], [2]]),
        ('k,x\nA,"1,234.5"\nB,"2,000"', ["A", "B"], ["x"], [[1234.5], [2000]]),
        ("k;x\nA;1.234,5\nB;2.000", ["A", "B"], ["x"], [[1234.5], [2000]]),
        ("k;x\nA;1 234\nB;2\xa0000,5", ["A", "B"], ["x"], [[1234], [2000.5]]),
        ("k;x\nA;6,828\nB;9,241", ["A", "B"], ["x"], [[6.828], [9.241]]),
        ("k,x\nA,6.828\nB,9.241", ["A", "B"], ["x"], [[6.828], [9.241]]),
        ("k;x\nA;6.828\nB;0.241", ["A", "B"], ["x"], [[6.828], [0.241]]),
        ("k,x\nA,120.125\nB,130", ["A", "B"], ["x"], [[120.125], [130]]),
        ("den;x\n1.2.2024;5\n2.2.2024;3", ["1.2.2024", "2.2.2024"], ["x"], [[5], [3]]),
        ("age,x\n17,8\n4,6\n23,5", [1, 2, 3], ["age", "x"], [[17, 8], [4, 6], [23, 5]]),
        ("X,Y\n1,8\n2,6\n3,5", [1, 2, 3], ["X", "Y"], [[1, 8], [2, 6], [3, 5]]),
        ("p,q\n1/2,2/8\n1/4,4/8", [1, 2], ["p", "q"], [[0.5, 0.25], [0.25, 0.5]]),
        (
            "k,x\nA,1\nB,3\nMin,7\nC,4\nMax,9",
            ["A", "B", "Min", "C", "Max"],
            ["x"],
            [[1], [3], [7], [4], [9]],
        ),
        ("[1] 5.1 4.9\n[3] 4.7 5.0", [1, 2, 3, 4], ["x"], [[5.1], [4.9], [4.7], [5]]),
        ("[1] 5 4\n[2] 7 6", ["[1]", "[2]"], ["x1", "x2"], [[5, 4], [7, 6]]),
        ("[[1,5; 2,5], [3,5; 4]]", [1, 2], ["x1", "x2"], [[1.5, 2.5], [3.5, 4]]),
        ("k;x\n\u3000甲\xa0; 1\t\n 乙 丙 ;2", ["甲", "乙 丙"], ["x"], [[1], [2]]),
        ('k,"mean\r\nage"\r\nA,1\r\nB,2', ["A", "B"], ["mean\nage"], [[1], [2]]),
        ("k,x\nA,√4\nB,7/2", ["A", "B"], ["x"], [[2], [3.5]]),
    ],
)
def test_small_forms(text, labels, columns, values):
    table = read_table(text)
    assert (list(table.index), list(table.columns)) == (labels, columns)
    assert table.to_numpy().tolist() == values


@pytest.mark.parametrize(
    ("text", "choice", "values"),
    [
        ("1,5\n2,5", {"decimal": ","}, [[1.5], [2.5]]),
        ("1,5\n2,5", {"separator": ","}, [[1, 5], [2, 5]]),
        ("weight, kg\n1,5\n2,5", {"decimal": ","}, [[1.5], [2.5]]),
        ('k,x\nA,"1,120"\nB,963', {"decimal": "."}, [[1120], [963]]),
        ("k;x\nA;1.120\nB;963", {"decimal": ","}, [[1120], [963]]),
        ("k\tx\nA\t12,345\nB\t23,456", {"decimal": "."}, [[12345], [23456]]),
        ("k;x\nA;6.828\nB;9.241", {"decimal": ","}, [[6828], [9241]]),
        ("k;x\nA;6.828\nB;9.241", {"decimal": "."}, [[6.828], [9.241]]),
        ("k\tx\n1.2.2024\t6.828\n2.2.2024\t9.241", {"decimal": ","}, [[6828], [9241]]),
        ("k\tx\nA\t6.828\nB\t9.241", {"decimal": "."}, [[6.828], [9.241]]),
        ("k,x\nA,1.120\nB,963", {"decimal": ","}, [[1120], [963]]),
        ("participant,x\n17,8\n4,6", {"labels": "participant"}, [[8], [6]]),
        ("Sample No.,x\n17,8\n4,6", {"labels": "Sample No."}, [[8], [6]]),
        (",Unnamed: 0,x\n0,17,8\n1,4,6", {"columns": ["x"]}, [[8], [6]]),
        ("X,age\n1,8\n2,6\n3,5", {"labels": "X"}, [[8], [6], [5]]),
        ("1. 8\n2. 6\n3. 5", {"labels": 1}, [[8], [6], [5]]),
        ("t,x\n2019/20,8\n2020/21,6", {"labels": "t"}, [[8], [6]]),
        ("t;x\n1/2024;8\n2/2024;6", {"labels": "t"}, [[8], [6]]),
        ("t,x\n01.2024,8\n02.2024,6", {"labels": "t"}, [[8], [6]]),
        ("day,x\n1/5,8\n1/6,6", {"labels": "day"}, [[8], [6]]),
        ("k,t,x\nA,20240105,8\nB,20240105,6", {"columns": ["x"]}, [[8], [6]]),
        ("k,bp,x\nA,120/80,8\nB,135/85,6", {"columns": ["x"]}, [[8], [6]]),
        ("k;x\nA;8\nB;6\nCelkový součet;14", {"totals": True}, [[8], [6]]),
        ("k,x,y,All\nA,1,2,3\nB,4,5,9\nAll,5,7,12", {"totals": True}, [[1, 2], [4, 5]]),
        ("k,x\nA,8\nB,6\nC,1\nMin,1\nMax,8\nSD,3.6", {"totals": True}, [[8], [6], [1]]),
        ("k,x\nA,8\nB,6\nC,1\nSD,7\nTotal,22", {"totals": True}, [[8], [6], [1], [7]]),
        ("k,x,y\nEU,7,9\nA,1,5\nB,4,2\nC,2,2", {"totals": True}, [[1, 5], [4, 2], [2, 2]]),
        ("kraj,2022,2021\nA,5,6\nB,7,9", {"header": True}, [[5, 6], [7, 9]]),
        ("sample,0.5,1.5\nA,5,6\nB,7,9", {"header": True}, [[5, 6], [7, 9]]),
        ("0,1,2,3\n5,6,7,9\n4,1,1,2", {"header": True}, [[5, 6, 7, 9], [4, 1, 1, 2]]),
        ("0\n" + "1.5\n" * 10, {"header": True}, [[1.5]] * 10),
        (
            "wine,400,450\n" + "".join(f"W{i},.5,.2\n" for i in range(5)),
            {"header": True},
            [[0.5, 0.2]] * 5,
        ),
        ("1 8 9\n2 6 2\n3 6 5", {"labels": 1}, [[8, 9], [6, 2], [6, 5]]),
        ("firm,x\n1,8\n2,6\n3,5", {"labels": False}, [[1, 8], [2, 6], [3, 5]]),
        ("t,x\n1950,8\n1960,6", {"labels": "t"}, [[8], [6]]),
        ("k,year,x\nA,1951,8\nB,1951,6", {"columns": ["x"]}, [[8], [6]]),
        ("k,x,note\nA,8,ok\nB,6,ok", {"columns": ["x"]}, [[8], [6]]),
        ("k,x\n,kg\nA,8\nB,6", {"skip": [2]}, [[8], [6]]),
        ("k,x\nA,8\nB,6\nSource: the office", {"skip": [4]}, [[8], [6]]),
        ("Flow, yearly\nk,x\nA,8\nB,6", {"skip": [1]}, [[8], [6]]),
        ("k;x\nA;8\nB;6\nCelkem;14", {"totals": True}, [[8], [6]]),
        ("k;x\nShell;8\nTotal;6", {"totals": False}, [[8], [6]]),
        ("k,x,y,Total\nA,1,2,3\nB,4,5,9", {"totals": True}, [[1, 2], [4, 5]]),
        ("k,x,y\nA,1,5\nB,4,2\nC,2,2\n,7,9", {"totals": True}, [[1, 5], [4, 2], [2, 2]]),
        ("firm,1,2\nA,5,6\nB,7,9", {"header": True}, [[5, 6], [7, 9]]),
        ("0 0 0\n1 0 0\n1 1 0", {"kind": "data"}, [[0, 0, 0], [1, 0, 0], [1, 1, 0]]),
        ("k;x;\nA;1;2\nB;3;4", {"header": True}, [[1, 2], [3, 4]]),
        ("a,8\na,6\nb,1", {"labels": False, "columns": [2]}, [[8], [6], [1]]),
        ("Survey of 2020\n\nA 4\nB 5", {"skip": [1]}, [[4], [5]]),
        ("My data\n1 7 1\n5 3 3", {"labels": False}, [[1, 7, 1], [5, 3, 3]]),
        ("A 1  5\nB 3  6", {"separator": " "}, [[1, 5], [3, 6]]),
    ],
)
def test_a_doubt_names_the_arguments_that_settle_it(text, choice, values):
    with pytest.raises(Unsettled, match=f"{next(iter(choice))}=") as raised:
        read_table(text)
    assert choice in raised.value.choices
    assert read_table(text, **choice).to_numpy().tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k,x,y\nA,1,2\nB,,4", "line 3 has no value for 'x'"),
        ("k,x,y\nA,1,2\nB,3", "line 3 has no value for 'y'"),
        ("k,x,y\nA,NA,NA\nB,3,4\nC,5,7", "line 2 has no value for 'x', 'y'"),
        ("k,x,y\nA,1,\nB,3,", "lines 2, 3 have no value for 'y'"),
        ("k,x\nA,1\nB,2\nC,1O", "line 4, column 'x' is '1O', not a number"),
        ("x,y\n1,2\n3x,4\n5,7", "line 3, column 'x' is '3x'"),
        ("A,,\nB,3,4\nC,5,7", "line 1 has no value"),
        ("A,#DIV/0!,#REF!\nB,3,4\nC,1,9", "line 1 has no value"),
        ("A,1,x\nB,3,4\nC,5,7", "'x', which is not a number"),
        ("A 1\nB 3 4\nC 5 7", "Line 1 may be the header"),
        ("k x y\nA 1 2\nB 3\nC 5 7", "line 3 has no value"),
        ("k,x\nA,1\nB,2,5\nC,3", "Line 3 .* has 3 cells"),
        ("k,x\nA,1,5\nB,2,5", "decimal commas"),
        ("k;x\nA;1.5\nB;2,5", "decimal mark"),
        ("Site 1 4.1 2.3\nSite 2 3.6 3.8\nSite 3  1.8", "line 3 has no value"),
        ("Survey\nA;2,3;\nB;8,4;8,6", "Line 2 may be the header"),
        ("A,x,3,4\nB,3,4,4\nC,3,1,5", "'x', which is not a number"),
        ("k,x\nA,1\nA,2", "'A' is in lines 2 and 3"),
        ("k,x\nA,1\n,2", "label in line 3 is missing"),
        ("k,x,x\nA,1,2\nB,3,4", "'x' is in columns 2 and 3"),
        ("w,x\n5 kg,1\n6 kg,2", "units"),
        ("k,x\nA,1\nB,2024-01-02\nC,3", "not a number"),
        ('k,x\n"A,1\nB,2\nC,3', "Line 2 .*quotation mark"),
        ("[[1. 2.]\n ...\n [5. 6.]]", "'...' shows that a part"),
        ("k,x\n", "no numbers"),
        ("k,x\nA,-\nTotal,963", "line 2 has no value"),
        ("     a\n  1: 5\n  2: 4\n ---\n150: 7", "'---' shows that a part"),
        ("\n \n", "empty"),
        ("nowhere.csv", "Cannot read nowhere.csv"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_table(text)


def test_dropping_objects_is_not_offered_where_it_would_drop_none():
    with pytest.raises(InputError, match=r"Pass columns=\['x', 'y'\]\.$"):
        read_table("gene\tx\ty\n\t1.5\t2\n\t0.2\t3\n\t1.2\t9\n")


def test_columns_that_are_left_out_still_speak_for_the_decimal_mark():
    text = "k\tx\ty\nA\t6.828\t{}\nB\t9.241\t2"
    with pytest.raises(Unsettled, match="thousands"):
        read_table(text.format("1,5"), columns="x")
    assert read_table(text.format("1.5").replace("\t", ";"), columns="x").x["A"] == 6.828


def test_many_short_numbers_that_never_repeat_may_be_ids():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"tag": random.permutation(90)[:50] + 1, "x": random.normal(size=50)})
    with pytest.raises(Unsettled, match="labels='tag'"):
        read_table(table.to_csv(index=False))
    for measured in (random.integers(1, 90, 50), np.arange(0, 250, 5)):
        assert read_table(table.assign(tag=measured).to_csv(index=False)).shape == (50, 2)


@pytest.mark.parametrize("form", ["clean", "czech", "quoted", "padded"])
def test_a_long_table_is_read_to_the_last_digit(form):
    random = np.random.default_rng(1)
    values = random.normal(size=(300, 3)) * 10.0 ** random.integers(-40, 40, (300, 3))
    table = pd.DataFrame(values, [f"Žďár {i}" for i in range(300)], [*"abc"])
    assert_frame_equal(read_table(FORMS[form](table.to_csv())), table, check_exact=True)
    table.iloc[[290, 5], [1, 2]] = [[np.nan, 1], [1, np.nan]]
    with pytest.raises(InputError, match="lines 7, 292 have no value for 'b', 'c'"):
        read_table(FORMS[form](table.to_csv()))


@settings(derandomize=True, max_examples=share_of(300), deadline=None)
@given(st.text("015.eE+-", max_size=5))
def test_a_cell_among_plain_numbers_reads_as_it_does_alone(cell):
    try:
        expected = parse_number(cell, ".").value
    except InputError:
        expected = None
    try:
        found = read_table(f"k;x\nA;0.5\nB;{cell}\nC;2", decimal=".", labels="k").x["B"]
    except InputError:
        found = None
    assert found == expected


def test_other_encodings_need_the_argument(tmp_path):
    path = tmp_path / "brno.csv"
    path.write_bytes("k;x\nPřízřenice;1,5\nTuřany;2\n".encode("cp1250"))
    with pytest.raises(InputError, match=r"encoding='cp1250'.*cp1252"):
        read_table(path)
    assert list(read_table(path, encoding="cp1250").index) == ["Přízřenice", "Tuřany"]


@pytest.mark.parametrize("option", [{"sheet": 1}, {"encoding": "gbk"}, {"header": "no"}])
def test_arguments_that_cannot_apply_are_refused(option):
    with pytest.raises(InputError, match=next(iter(option))):
        read_table("k,x\nA,1\nB,2", **option)


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="1,000,000 rows"):
        read_table("1\n" * 1_001_000)


def workbook(tmp_path, rows, prepare=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    prepare(book)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_a_workbook_with_a_merged_title_and_other_sheets(tmp_path):
    def prepare(book):
        book.active.merge_cells("B1:D1")
        book.create_sheet("Notes", 0).append(["Read me"])
        book.create_sheet("Old").append([1, 2])
        book["Old"].sheet_state = "hidden"

    rows = [[None, "Towns"], [], [None, "town", "x", "y"]]
    rows += [[None, "Brno", "1,5", 2], [None, "New York", -3, 40], [None, "北京", 7.25, 6]]
    assert_frame_equal(read_table(workbook(tmp_path, rows, prepare)), TOWNS)


def test_several_sheets_need_a_choice(tmp_path):
    write_table({"Old": TOWNS * 2, "New": TOWNS}, tmp_path / "two.xlsx")
    with pytest.raises(InputError, match="sheet='Old' or sheet='New'"):
        read_table(tmp_path / "two.xlsx")
    assert_frame_equal(read_table(tmp_path / "two.xlsx", sheet="New"), TOWNS)


def test_dates_and_padded_numbers_in_a_workbook_are_labels(tmp_path):
    rows = [["k", "x"], [datetime(2024, 1, 2), 1.234], [datetime(2024, 1, 3), 5]]
    assert read_table(workbook(tmp_path, rows)).x.to_dict() == {
        "2024-01-02": 1.234,
        "2024-01-03": 5,
    }

    def pad(book):
        book.active["A2"].number_format = book.active["A3"].number_format = "000"

    assert list(read_table(workbook(tmp_path, [["k", "x"], [1, 5], [7, 6]], pad)).index) == [
        "001",
        "007",
    ]


def test_a_formula_that_was_never_calculated_is_named(tmp_path):
    with pytest.raises(InputError, match=r"line 3.*'=B2\*2', with no value"):
        read_table(workbook(tmp_path, [["k", "x"], ["A", 1], ["B", "=B2*2"], ["C", 3]]))


def test_spss(tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    for table in (TOWNS, dataset("sunspots")):
        pyreadstat.write_sav(table.reset_index(), tmp_path / "table.sav")
        assert_frame_equal(read_table(tmp_path / "table.sav"), table)
    pyreadstat.write_sav(pd.DataFrame({"x": [1, np.nan, 3]}), tmp_path / "table.sav")
    with pytest.raises(InputError, match="line 3 has no value for 'x'"):
        read_table(tmp_path / "table.sav")


@pytest.mark.parametrize("name", ["cut.xlsx", "cut.sav", "old.xls"])
def test_damaged_files(name):
    upload = io.BytesIO(b"PK\x03\x04 cut short")
    upload.name = name
    with pytest.raises(InputError, match=f"{name}|SPSS"):
        read_table(upload)


def test_written_spreadsheets_keep_text_as_text(tmp_path):
    labels = ["=1+1", "@SUM(A1)", "-2+3", "<img src=x onerror=alert(1)>", "50% & _a", "#N/A", "-5"]
    table = pd.DataFrame({"=x": range(-1, 6)}, pd.Index(labels, name="name"))
    write_table(table, tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in cells["A"][1:]] == [(x, "s") for x in labels]
    assert cells["B1"].data_type == "s"
    write_table(table, tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert written.name.tolist() == ["'=1+1", "'@SUM(A1)", "'-2+3", *labels[3:]]
    assert written["'=x"].tolist() == list(range(-1, 6))


CELLS = st.sampled_from(
    [*"0123-AB#x[]", "", "1,5", "1.234", "1951", "001", "NA", "year", "Total", "9^9^9", '"', "\0"]
)


@settings(derandomize=True, max_examples=share_of(500), deadline=None)
@given(
    st.lists(st.lists(CELLS, max_size=5), max_size=6),
    st.sampled_from([",", ";", "\t", " ", "  "]),
    st.sampled_from([None, None, True, False]),
    st.sampled_from([None, None, True, False]),
    st.sampled_from([read_table, read_matrix]),
)
def test_any_text_gives_numbers_or_an_input_error(rows, separator, header, labels, reader):
    try:
        table = reader("\n".join(map(separator.join, rows)) + "\n", header=header, labels=labels)
    except InputError:
        return
    assert table.size and np.isfinite(table.to_numpy(float)).all()


@pytest.mark.parametrize(
    "last", ["NA;7;8", " b ; 7 ; 8", 'c; "7";8', "d;7,5;8", "e;1e3;8", "f;99999999999999999999;8"]
)
def test_the_end_of_a_long_table_reads_as_in_a_short_one(last):
    rows = [f"s{i};{i * 37 % 101};{i * 53 % 97}" for i in range(300)]
    long, short = (read_table("\n".join(["k;x;y", *rows[:n], last])) for n in (300, 5))
    assert_frame_equal(long.tail(1), short.tail(1))


def gene_counts(samples):
    rng = np.random.default_rng(0)
    means = np.r_[[50] * 5, rng.lognormal(4, 2, 990), [50] * 5]
    means[500] = 1900
    names = [f"S{i}" for i in range(samples)]
    return pd.DataFrame(rng.poisson(means, (samples, 1000)), names).add_prefix("g")


@pytest.mark.parametrize("samples", [8, 60])
def test_counts_inside_a_wide_table_are_no_years(samples):
    counts = gene_counts(samples)
    assert_frame_equal(read_table(counts.to_csv()), counts)


@pytest.mark.parametrize(("place", "heading"), [(0, "Born"), (1000, "Born"), (400, "Year")])
def test_years_in_a_wide_table_are_found_at_its_edge_or_by_their_heading(place, heading):
    counts = gene_counts(60)
    counts.insert(place, heading, 1950 + np.arange(60) % 7)
    with pytest.raises(InputError, match=f"'{heading}' .* may be years"):
        read_table(counts.to_csv())


@pytest.mark.parametrize(
    ("scale", "cells"),
    [
        (1, ["20240105", "20240219"]),
        (1, ["007", "012"]),
        (1, ["120/80", "135/90"]),
        (0.37, ["1990", "1994"]),
    ],
)
def test_what_is_no_chance_inside_a_wide_table_is_asked_about(scale, cells):
    table = gene_counts(60) * scale
    table.insert(400, "Harvest", cells * 30)
    with pytest.raises(InputError, match=r"'Harvest' .* may be years, dates or ids"):
        read_table(table.to_csv())


def test_each_column_of_a_wide_table_keeps_its_type_and_the_order_asked_for():
    table = gene_counts(60).assign(g7=np.arange(60) / 8)
    assert_frame_equal(read_table(table.to_csv()), table)
    chosen = ["g900", "g7", "g3"]
    assert_frame_equal(read_table(table.to_csv(), columns=chosen), table[chosen])


def large_table(rows, columns, whole=False):
    random = np.random.default_rng(2)
    values = random.normal(50, 20, (rows, columns)).round(2).clip(2)
    table = pd.DataFrame(values, [f"Žďár, {i}.a" for i in range(rows)]).add_prefix("g")
    return table.astype(int) if whole else table


@pytest.mark.parametrize("shape", [(40, 1000), (300, 300), (300, 330), (600, 520)])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("saving", [{}, {"sep": ";", "decimal": ",", "lineterminator": "\r\n"}])
def test_a_clean_table_of_any_shape_is_read_in_bulk(shape, whole, saving, monkeypatch):
    monkeypatch.delattr("stepper.tables.measurements.body_by_cells")
    table = large_table(*shape, whole)
    assert_frame_equal(read_table(table.to_csv(**saving)), table, check_exact=True)
    unlabelled = table.set_axis(pd.RangeIndex(1, len(table) + 1))
    assert_frame_equal(read_table(table.to_csv(index=False, **saving)), unlabelled)


@pytest.mark.parametrize("shape", [(120, 1000), (300, 300)])
@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("", "line 112 has no value for 'g150'"),
        ("-nan", "line 112, column 'g150'"),
        ("inf", "line 112, column 'g150'"),
        ("2024-01-05", "line 112, column 'g150'"),
        ("1.5", "decimal mark"),
    ],
)
def test_a_flaw_deep_inside_a_wide_table_is_found(shape, cell, message):
    table = large_table(*shape).map(lambda value: str(value).replace(".", ","))
    table.iloc[110, 150] = cell
    with pytest.raises(InputError, match=message):
        read_table(table.to_csv(sep=";"))


@pytest.mark.parametrize(
    ("place", "cells", "message"),
    [
        ((150, 100), "007", "'g100' .* may be years, dates or ids"),
        ((150, 100), "1.120", "thousands"),
        ((slice(None), 0), np.arange(300) * 77 % 300, "'g0' .* may be years, dates or ids"),
    ],
)
def test_a_square_table_is_looked_at_below_its_top(place, cells, message):
    table = (large_table(300, 300, whole=True) + 100).astype(object)
    table.iloc[place] = cells
    with pytest.raises(InputError, match=message):
        read_table(table.to_csv(index=False))


@pytest.mark.parametrize(
    ("added", "options", "message"),
    [
        ({"note": "ok"}, {}, r"columns=\['g0', .*'g4'\] and 995 more"),
        ({"Year": 1990}, {}, "and 995 more"),
        ({"g7": np.nan}, {}, r"13, … \(\+48\) have no value .* and 994 more"),
        ({}, {"columns": ["g1", "h2"]}, r"no column 'h2'.*'g11', … \(\+988\)"),
    ],
)
def test_a_message_about_a_wide_table_names_a_few_columns_and_counts_the_rest(
    added, options, message
):
    text = large_table(60, 1000).assign(**added).to_csv()
    with pytest.raises(InputError, match=message) as refusal:
        read_table(text, **options)
    assert len(str(refusal.value)) < 500
    for choice in getattr(refusal.value, "choices", ()):
        assert read_table(text, **choice).shape[1] >= 999


def test_a_long_file_reads_the_same_by_its_path(tmp_path, monkeypatch):
    monkeypatch.setattr("stepper.tables.bulk.SHARED_BYTES", 0)
    monkeypatch.delattr("stepper.tables.measurements.body_by_cells")
    table = pd.DataFrame({"x": np.arange(300) / 8}, [f"s{i}" for i in range(300)])
    (tmp_path / "t.gz").write_text("Title\n\n" + table.to_csv(), "utf-8-sig")
    assert_frame_equal(read_table(tmp_path / "t.gz"), table)


@pytest.mark.parametrize("shape", [(40, 3000), (400, 400)])
def test_three_decimals_between_commas_are_thousands_only_beside_a_number_such_as_963(shape):
    values = np.random.default_rng(0).uniform(2, 15, shape).round(3)
    table = pd.DataFrame(values, [f"S{i}" for i in range(shape[0])]).add_prefix("g")
    text = table.to_csv(float_format="%.3f")
    assert_frame_equal(read_table(text), table)
    with pytest.raises(InputError, match="thousands"):
        read_table(text.replace(f"\nS3,{values[3, 0]:.3f}", "\nS3,963"))
