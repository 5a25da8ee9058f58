"""Files shaped like those of courses. They and their right readings are model-written."""

import re
import time
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from stepper import InputError, read_matrix, read_table
from stepper.cli.main import main
from stepper.tables.grid import Unsettled
from stepper.tables.reading import read

FILES = Path(__file__).parent / "files"
# The first answer that is offered, if there is a question; the objects; the variables or the kind.
EXPECTED = {
    "class-column.csv": ({"classes": "Class"}, 6, "length width"),
    "merged-header.xlsx": (None, 4, "Export 2020 Export 2021 Import 2020 Import 2021"),
    "missing-values.csv": ({"missing": "drop"}, 3, "mass span tail"),
    "moths.arff": ({"classes": "kind"}, 4, "span mass"),
    "names-after-rows.txt": (None, 5, "distances"),
    "numbered-columns.csv": ({"skip": [2]}, 4, "Mzda Nezaměstnanost"),
    "one-asymmetric-pair.csv": ({"triangle": "lower"}, 4, "distances"),
    "orange.tab": (None, 4, "span mass"),
    "percent.csv": (None, 4, "Unemployment Inflation"),
    "phylip-triangle.txt": (None, 5, "distances"),
    "preamble.csv": ({"columns": ["2020", "2021"]}, 4, "2020 2021"),
    "similarity-square.csv": ({"kind": "similarities"}, 4, "similarities"),
    "similarity-triangle.txt": ({"kind": "similarities"}, 4, "similarities"),
    "spaced-thousands.txt": ({"labels": True}, 4, "Kraj Obyvatel Rozloha"),
    "thousands-between-tabs.txt": ({"decimal": "."}, 4, "Einwohner (Tsd.) BIP (Mio. €)"),
    "tibble.txt": (None, 4, "a b"),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_is_read_after_one_question_at_most_and_no_answer_changes_its_objects(name):
    first, objects, holds = EXPECTED[name]
    answers = [{}]
    if first:
        with pytest.raises(Unsettled) as question:
            read(FILES / name)
        answers = question.value.choices
        assert answers[0] == first
    readings = [read(FILES / name, **answer) for answer in answers]
    assert {len(reading.table) for reading in readings} == {objects}
    assert holds in (readings[0].kind, " ".join(readings[0].table.columns.astype(str)))


@pytest.mark.parametrize(
    ("name", "options", "heights"),
    [
        ("phylip-triangle.txt", {}, [0.22, 0.31, 0.495, 0.918]),
        ("names-after-rows.txt", {}, [22, 31, 49.5, 91.83]),
        ("one-asymmetric-pair.csv", {"triangle": "lower"}, [12, 18, 43.5]),
        ("one-asymmetric-pair.csv", {"triangle": "upper"}, [12, 18, 43.25]),
    ],
)
def test_matrices_give_the_right_trees(name, options, heights):
    found = linkage(squareform(read_matrix(FILES / name, **options)), "average")[:, 2]
    assert found == pytest.approx(heights, rel=1e-3)


def test_the_values_of_particular_files():
    assert read_table(FILES / "percent.csv").loc["Austria"].tolist() == [5.1, 3.5]
    assert read_table(FILES / "tibble.txt").loc["Belgium"].tolist() == [4.9, 3]
    assert read_table(FILES / "orange.tab").attrs["classes"] == {1: "a", 2: "a", 3: "b", 4: "b"}
    alike = read_matrix(FILES / "similarity-triangle.txt", kind="similarities")
    assert alike.loc[3].tolist() == [1, 2, 6, 4]
    assert read_matrix(FILES / "similarity-square.csv").loc["P", "Q"] == 0.92
    with pytest.raises(InputError, match=r"^Line 5 .* needs 4\.$"):
        read_table(FILES / "one-short-row.dst")
    with pytest.warns(UserWarning, match=r"\[2, 3\]"):
        assert list(read_table(FILES / "missing-values.csv", missing="drop").index) == [1, 4, 5]


@pytest.mark.parametrize(
    "text",
    [
        "  3\nAardvark_10.0 2.0 5.0\nBig Cat   2.0 0.0\n 9.0\nDog       5.0 9.0 0.0\n",
        "3\nAardvark_1\nBig Cat 2\nDog 5 9\n",
    ],
)
def test_names_in_the_matrices_of_phylip(text):
    matrix = read_matrix(text)
    assert list(matrix.index) == ["Aardvark_1", "Big Cat", "Dog"]
    assert squareform(matrix).tolist() == [2, 5, 9]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("C,B,A,town\n5,2,0,A\n9,0,2,B\n0,9,5,C", {}),
        (",A,B,C,note\nA,0,2,5,ok\nB,2,0,9,ok\nC,5,9,0,ok", {"columns": [*"ABC"]}),
        (",A,B,C\nA,0,2,5\nB,2,0,9\nC,5,9,0\nTotal,7,11,14", {"totals": True}),
    ],
)
def test_a_matrix_among_other_things_is_still_a_matrix(text, answer):
    for reading in (read(text, **answer), read(text, **answer, kind="distances")):
        assert (reading.kind, squareform(reading.table).tolist()) == ("distances", [2, 5, 9])


def test_one_message_holds_every_answer_that_is_needed():
    text = "town;x;y;kind\nA;1.200;2;u\nB;?;4;u\nC;3.400;6;v\nD;5.100;7;v\nSource: the office"
    with pytest.raises(Unsettled, match=r"'kind'.*thousands.*Line 6.*line 3") as question:
        read_table(text)
    answer = {"classes": "kind", "decimal": ",", "skip": [6], "missing": "drop"}
    assert answer in question.value.choices
    assert read(text, **answer).table.x.to_dict() == {"A": 1200, "C": 3400, "D": 5100}


def test_advice_that_leads_nowhere_is_not_given():
    with pytest.raises(InputError, match="'7x', not a number") as refusal:
        read_table("k,x,note\nA,8,ok\nB,7x,ok\nC,1,ok")
    assert not isinstance(refusal.value, Unsettled)


def test_a_last_column_of_classes_needs_no_header():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(300, 2))).assign(c=random.integers(0, 3, 300))
    with pytest.raises(Unsettled, match="classes='x3' or classes=False"):
        read_table(table.to_csv(header=False, index=False))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("399,1.5,2.5,3.5", "Line 401 .* has 4 cells"),
        ("399,1.5,inf", "line 401, column 'y'"),
        ("399,1.5,", "line 401 has no value"),
        ("Total,1.5,2.5", "Line 401 looks like a total"),
        ("7,1.5,2.5", "lines 9 and 401"),
        ("A note", "Line 401 holds no numbers"),
    ],
)
def test_a_fault_far_down_a_long_file_is_found(line, message):
    text = "id,x,y\n" + "".join(f"{i},{i}.5,0.25\n" for i in range(399))
    with pytest.raises(InputError, match=message):
        read_table(f"{text}{line}\n")


def test_the_command_offers_the_options_of_one_choice_as_they_are_typed(tmp_path, capsys):
    path = tmp_path / "moths.arff"
    path.write_text(
        "@relation moths\n@attribute span real\n@attribute mass real\n@attribute kind {a,b}\n"
        "@data\n1.5,2.5,a\n2.5,?,a\n3.5,1.5,b\n4.5,0.5,b\n"
    )
    assert main(["run", str(path), "--summary"]) == 1
    options = re.search(r"Pass (.*?) or ", capsys.readouterr().err)[1].split()
    assert options == ["--classes", "kind", "--missing", "drop"]
    assert main(["run", str(path), "--summary", *options]) == 0


def test_a_quoted_name_keeps_its_commas_in_the_options(tmp_path, capsys):
    path = tmp_path / "moths.arff"
    text = (FILES / "moths.arff").read_text("utf-8")
    path.write_text(re.sub(r"\bkind\b", "'kind, --old'", text), "utf-8")
    assert main(["run", str(path), "--summary"]) == 1
    assert "Pass --classes 'kind, --old' or " in capsys.readouterr().err


def test_the_command_says_what_it_read_and_compares_with_the_classes(capsys):
    assert main(["run", str(FILES / "moths.arff"), "--summary"]) == 1
    assert "Pass --classes kind or --columns span mass." in capsys.readouterr().err
    assert main(["run", str(FILES / "orange.tab"), "--summary"]) == 0
    printed = capsys.readouterr().out
    assert "4 objects. 2 variables are used: span, mass. Column kind is set aside" in printed
    assert "index is 1.000" in printed
    assert printed.endswith("Cluster 1  2  0\nCluster 2  0  2\n")
    assert main(["code", str(FILES / "percent.csv")]) == 0
    assert "Unemployment, Inflation" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("styles", b"</cellXfs>", b"<xf/>" * 4_000_000 + b"</cellXfs>"),
        ("sheet1", b'<c r="B3"', b'<c r="XFD1048576"'),
    ],
    ids=["many styles", "a far corner"],
)
def test_a_small_workbook_cannot_be_costly(part, old, new, tmp_path):
    resource = pytest.importorskip("resource")
    book = openpyxl.Workbook()
    for row in [["k", "x"], ["A", 1], ["B", 2]]:
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    path = tmp_path / "costly.xlsx"
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(path, "w", 8) as costly:
        for name in plain.namelist():
            content = plain.read(name)
            costly.writestr(name, content.replace(old, new) if part in name else content)
    assert path.stat().st_size < 50_000

    def seconds():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = seconds()
    with pytest.raises(InputError, match="far more than a workbook of its size"):
        read_table(path)  # either would take gigabytes, and the reader may have half of one
    assert seconds() - start < 5


@pytest.mark.parametrize(
    "heading", ["Brno New York Oslo", "town Brno New York Oslo", "from to Brno New York Oslo"]
)
def test_names_with_spaces_above_a_spaced_matrix_are_known_by_its_rows(heading):
    reading = read(f"{heading}\nBrno 0 2 5\nNew York 2 0 9\nOslo 5 9 0")
    assert (reading.kind, list(reading.table)) == ("distances", ["Brno", "New York", "Oslo"])


@pytest.mark.parametrize(
    ("text", "answer", "rows"),
    [
        ("Road distances\n0 2 5\n2 0 9\n5 9 0", {"skip": [1]}, [[0, 2, 5], [2, 0, 9], [5, 9, 0]]),
        ("town;age;mass\n1;8;9\n2;3;6", {"labels": "town"}, [[8, 9], [3, 6]]),
        ("1 5 3\n2 7 4", {"labels": 1}, [[5, 3], [7, 4]]),
        ("2001\n64\n85\n9", {"header": True}, [[64], [85], [9]]),
        (
            "town 2001\nBrno 24\nLinz 1947\nGraz 47\nUlm 5",
            {"header": True},
            [[24], [1947], [47], [5]],
        ),
        ("8.5\t3\n7.5\t\t4\n2.5\t9", {"separator": " "}, [[8.5, 3], [7.5, 4], [2.5, 9]]),
        ("     x  y\nwine\nw1   5  3\nw2   7  4", {"skip": [2]}, [[5, 3], [7, 4]]),
        (",a,b\n1,5,0\n2,1,4\nSum,6,4", {"totals": True}, [[5, 0], [1, 4]]),
    ],
)
def test_an_ambiguity_is_a_question_with_the_right_answer_on_offer(text, answer, rows):
    with pytest.raises(Unsettled) as question:
        read(text)
    assert answer in question.value.choices
    assert read(text, **answer).table.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    "text",
    [
        "1 5\n2 7",
        "x,y\n1,5\n2,7",
        "array([[1., 5.],\n       [2., 7.]])",
        "\\begin{tabular}{lrr}\n\\hline\n & x & y \\\\\n"
        "R\\&D & $1$ & 5 \\\\ \\hline\nB & 2 & 7\n\\end{tabular}",
    ],
)
def test_two_points_need_no_question(text):
    assert read_table(text).to_numpy().tolist() == [[1, 5], [2, 7]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("     x    y\n0    5    3\n..  ...  ...\n99   7    4", "a part of the table is left out"),
        ("  a b\nP 5 3\nQ 7 4\n  c\nP 1\nQ 2", "Line 5 starts the rows again"),
    ],
)
def test_a_table_that_was_not_printed_whole_gets_no_advice_that_drops_rows(text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_table(text)
    assert not isinstance(refusal.value, Unsettled)


@pytest.mark.parametrize("line", ["P{0} = ({0}, 7)", "P{0}: {0}, 7", "[{0}, 7],"])
def test_a_long_listing_is_not_taken_for_plain_rows(line):
    text = "\n".join(line.format(i * 37 % 1001) for i in range(1, 301))
    assert read_table(f"[{text}]" if line[0] == "[" else text).shape == (300, 2)


@pytest.mark.parametrize(
    "printed",
    [
        "X =\n\n   1.0e+03 *\n\n    1.2500    0.0030\n         0    0.0041\n",
        "     +--------------------+\n     | make         a     b |\n     |--------------------|\n"
        "  1. | AMC Pacer  1250     3 |\n  2. | Audi Fox      0   4.1 |\n"
        "     +--------------------+",
        "        rn     a     b\n    <char> <num> <num>\n"
        "1: Alabama  1250   3.0\n2:  Alaska     0   4.1",
        "        rn    a   b\n1: Alabama 1250 3.0\n2:  Alaska    0 4.1",
    ],
    ids=["MATLAB", "Stata", "data.table", "old data.table"],
)
def test_what_a_program_prints_around_the_cells_is_no_part_of_them(printed):
    assert read_table(printed).to_numpy().tolist() == [[1250, 3], [0, 4.1]]


@pytest.mark.parametrize(
    "printed",
    [
        "      rn     a     b   kind\n  <char> <num> <num> <fctr>\n1: P 5.1 3 u\n2: Q 4.9 7 u",
        "Key: <a>\n     a     b   kind\n <num> <num> <fctr>\n1: 5.1 3 u\n2: 4.9 7 v",
        "> dt\n     a b\n1: 5.1 3\n2: 4.9 7",
        "# A tibble: 2 × 3\n      a     b kind\n  <dbl> <dbl> <fct>\n1 5.1 3 u\n2 4.9 7 v",
    ],
)
def test_the_header_that_r_prints_is_no_title(printed):
    assert read_table(printed, columns=["a", "b"]).to_numpy().tolist() == [[5.1, 3], [4.9, 7]]


def test_true_and_false_are_one_and_zero():
    table = read_table('"","hair","eggs"\n"bear",TRUE,FALSE\n"bass",FALSE,TRUE\n"True",True,True')
    assert list(table.index) == ["bear", "bass", "True"]
    assert table.to_numpy().tolist() == [[1, 0], [0, 1], [1, 1]]


def test_names_above_a_lone_row_do_not_pass_for_a_title():
    printed = " Mobile Juneau Little Rock Los Angeles\n   67.0   54.7        48.5        14.0"
    with pytest.raises(Unsettled) as question:
        read(printed)
    assert read_table(printed, **question.value.choices[0]).x.tolist() == [67, 54.7, 48.5, 14]
