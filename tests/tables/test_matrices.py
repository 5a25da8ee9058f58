from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

from stepper import InputError, agglomerate, dataset, read_matrix, read_table

DISTANCES = squareform([7, 6.5, 8, 3.5, 2, 5])
CORRELATIONS = squareform([0.9, -0.2, 0.3, 0.5, 0.1, 0.4]) + np.eye(4)
SHAPES = {
    "square": lambda i, j: True,
    "lower": lambda i, j: j <= i,
    "upper": lambda i, j: j >= i,
    "below": lambda i, j: j < i,
    "above": lambda i, j: j > i,
}


def typed(matrix, shape, names, separator, header, labels):
    rows = [
        [f"{value:g}" if SHAPES[shape](i, j) else "" for j, value in enumerate(row)]
        for i, row in enumerate(matrix)
    ]
    rows = [[name] * labels + row for name, row in zip(names, rows, strict=True)]
    return "\n".join(map(separator.join, [[""] * labels + names] * header + rows))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("names", [[*"PQRS"], [*"1234"], ["Rome", "New York", "NA", "Oslo"]])
def test_every_shape_with_and_without_names(shape, names):
    for matrix, separator, header, labels in product(
        [DISTANCES, CORRELATIONS], [";", "\t", "   "], [True, False], [True, False]
    ):
        text = typed(matrix, shape, names, separator, header, labels)
        try:
            found = read_matrix(text)
        except InputError as error:  # only numbers used as names leave room for doubt
            assert names[0] == "1" and not (header and labels), (text, error)
            assert {"header": header, "labels": labels} in error.choices, text
            found = read_matrix(text, header=header, labels=labels)
        assert found.to_numpy().tolist() == matrix.tolist(), text
        expected = names if header or labels else [*"1234"]
        assert [*map(str, found.index)] == [*map(str, found.columns)] == expected, text


@pytest.mark.parametrize(
    "source",
    [
        "A B\nB 2\nC 5 9",
        "B C\nA 2 5\nB 9",
        "B 2\nC 5 9",
        "Distances in km\n\n,A,B,C\nA,-,2,5\nB,2,-,9\nC,5,9,-",
        "A - 2 5\nB - 9\nC -",
        "k;C;A;B\nA;5;0;2\nB;9;2;0\nC;0;5;9",
        "A 0 0 0\nB 2 0 0\nC 5 9 0",
        "A 0\nB √4 0\nC sqrt(25) 18/2 0",
    ],
)
def test_ways_of_printing_three_objects(source):
    matrix = read_matrix(source)
    assert list(matrix.index) == [*"ABC"]
    assert squareform(matrix).tolist() == [2, 5, 9]


@pytest.mark.parametrize(
    "source",
    ["2 5 9", "2\n5\n9", "[2. 5. 9.]", "2,5,9", [2, 5, 9], np.array([2, 5, 9]), [[2], [5, 9]]],
)
def test_condensed_vectors_and_lists(source):
    assert squareform(read_matrix(source)).tolist() == [2, 5, 9]


def test_the_first_matrix_of_the_four_points():
    matrix = read_matrix("√62 √45 √66\n√13 √6\n√33")
    tree = agglomerate(distances=matrix, linkage="complete")
    assert np.square(tree.heights) == pytest.approx([6, 33, 66])
    assert matrix.to_numpy() == pytest.approx(agglomerate(dataset("four_points")).matrix().values)


def test_values_below_one_with_no_diagonal_need_their_kind():
    with pytest.raises(InputError, match="'distances' or kind='similarities' or kind='corr"):
        read_matrix("0.2\n0.5 0.9")
    assert read_matrix("0.2\n0.5 0.9", kind="correlations").iloc[0].tolist() == [1, 0.2, 0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",A,B,C\nA,0,2,5\nB,2,0,\nC,5,9,0", "Line 3 .* has 2 values, where the matrix needs 3"),
        (",A,B,C\nA,0\nB,2,0\nC,,9,0", "Line 4 .* has 2 values"),
        (",A,B,C\nA,0,2,5\nB,,0,9z\nC,,,0", "line 3, column 3 is '9z'"),
        ("0\n2 0\n5 9 3", "0 on the diagonal"),
        ("0 2 5\n2 0 9\n5 8 0", "not symmetric"),
        ("0\n2 0\n5 0\n1 2 3 0", "Line 3 .* has 2 values"),
        ("2 5 9 4", "no square, triangle or condensed vector"),
        (",A,B,C,D\nA,0\nB,2,0\nC,5,9,0", "3 objects, but the names are A, B, C, D"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(text)


@pytest.mark.parametrize(
    "text",
    [
        "0 2 5\n2 0 9\n5 9 0",
        "0 2 5\n2 0 9\n5 8 0",
        "0\n2 0\n5 9 0",
        ",A,B\nA,0,2\nB,2,0",
        ",A,B,C\nA,0,2,5\nB,3,0,9\nC,6,8,0",
        ",A,B,C\nA,10,2,5\nB,2,10,9\nC,5,9,10",
        "1 .5 .2\n.5 1 .3\n.2 .3 1",
        "1 0 2 5\n2 2 0 9\n3 5 9 0",
    ],
)
def test_a_matrix_is_never_clustered_as_coordinates(text):
    with pytest.raises(InputError, match="matrix"):
        agglomerate(read_table(text))


SQUARE = ",A,B,C{}\nA,0,2,5{}\nB,2,0,9{}\nC,5,9,0{}\n{}"


@pytest.mark.parametrize("read", [read_table, read_matrix])
@pytest.mark.parametrize(
    ("margin", "name"),
    [
        ((",r", ",7", ",11", ",14", ""), "r"),
        (("", "", "", "", "M,3,4,5\nSD,1,2,1"), "M, SD"),
        (("", "", "", "", "Sum,7,11,14"), "Sum|Line 5"),
        ((",Total", ",7", ",11", ",14", "Total,7,11,14,32"), "Total|Line 5"),
    ],
)
def test_a_margin_of_a_matrix_is_named_and_can_be_left_out(read, margin, name):
    text = SQUARE.format(*margin)
    with pytest.raises(InputError, match=name) as asked:
        read(text)
    assert read(text, **asked.value.choices[0]).equals(read_matrix(SQUARE.format(*[""] * 5)))


@pytest.mark.parametrize("read", [read_table, read_matrix])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.format(",note", ",ok", ",far", ",new", ""), "apart from note"),
        (SQUARE.format("", "", ",far", "", ""), "Line 3 holds 'far', which may be a remark"),
        (
            ",A,B,C,note\nA,0,,,ok\nB,2,0,,far\nC,5,9,0,ok",
            "Line 2 holds 'ok', which may be a remark",
        ),
        (
            "A,B,C,note\n0,2,5,ok\n2,0,9,ok\n5,9,0,ok",
            "'ok'.* a remark|'note' holds no measurements",
        ),
        ("A,B,C\nkm,km,km\n0,2,5\n2,0,9\n5,9,0", r"Line 2 .* the unit.*skip=\[2\]"),
        (SQUARE.format("\n,(km),,", "", "", "", ""), r"Line 2 .* the unit.*skip=\[2\]"),
        (SQUARE.format("\n,-,-,-", "", "", "", ""), r"[Ll]ine 2 (holds no numbers|has no value)"),
        (",A,B,C\n,-,-,-\nA,0\nB,2,0\nC,5,9,0", r"Line 2 holds no numbers.*skip=\[2\]"),
        (SQUARE.format("", "", "", "", ",km,km,km"), r"Line 5 holds no numbers.*skip=\[5\]"),
    ],
)
def test_remarks_and_units_in_a_matrix_are_named(read, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(text)
    for choice in getattr(refusal.value, "choices", ())[:1]:
        assert read(text, **choice).to_numpy().tolist() == squareform([2, 5, 9]).tolist()


@pytest.mark.parametrize("read", [read_table, read_matrix])
@pytest.mark.parametrize(
    "tail",
    [
        "\n0.1 0.2 0.3 0.15 0.25",
        "0.1 0.2 0.3 0.15 0.25",
        "\n12 7 30 5 9",
        "\n0.1 0.2 0.3\n0.15 0.25\n\nA R N D C\n\nThe rest is not used.\nPrepared in March 1995.",
    ],
)
def test_what_follows_a_bare_triangle_is_no_row_of_it(read, tail):
    text = "27\n98 32\n120 4 905\n36 23 8 6\n" + tail  # as PAML lays out its matrices
    with pytest.raises(InputError, match="seems to end above line") as question:
        read(text)
    assert read(text, **question.value.choices[0]).loc[5].tolist() == [36, 23, 8, 6, 0]


@pytest.mark.parametrize(
    "text", ["0\n2 0\n5 9 0\n\n4 3 7 0", "2\n5 9\n4 3 7\n\n6 1 8 2\n3 5 7 9 4"]
)
def test_an_empty_line_inside_a_triangle_does_not_end_it(text):
    assert read_matrix(text).equals(read_matrix(text.replace("\n\n", "\n")))


def test_a_large_matrix_with_its_columns_in_another_order_is_no_table():
    names = [f"s{i}" for i in range(300)]
    matrix = pd.DataFrame(squareform(np.random.default_rng(0).random(44850)), names, names)
    assert read_table(matrix.iloc[:, ::-1].to_csv()).equals(matrix)


def test_an_object_with_a_misspelt_name_is_no_margin():
    with pytest.raises(InputError, match="a column 'D' but no such row"):
        read_matrix(SQUARE.format(",D", ",7", ",1", ",4", "d,7,1,4,0"))


def test_read_table_gives_a_matrix_whole():
    tree = agglomerate(distances=read_table("0\n2 0\n5 9 0"), linkage="single")
    assert tree.heights.tolist() == [2, 5]


@pytest.mark.parametrize(
    "saving",
    [
        {},
        {"header": False},
        {"index": False},
        {"index": False, "header": False},
        {"sep": ";", "decimal": ",", "lineterminator": "\r\n"},
        {"sep": " "},
    ],
)
def test_a_large_square_is_left_to_pandas_and_reads_the_same(saving, monkeypatch):
    names = [*(f"s{i}" for i in range(119)), "NA"]
    matrix = pd.DataFrame(squareform(np.random.default_rng(0).random(7140) * 9), names, names)
    text = "Distances\n\n" + matrix.to_csv(**saving) + "\n\n"
    monkeypatch.delattr("stepper.tables.reading.read_square")
    found = read_table(text)
    assert np.array_equal(found, matrix)
    assert list(found.index) == ([*range(1, 121)] if len(saving) == 2 else names)
    found.iloc[0, 1] = 5  # it is the caller's own


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize(
    ("diagonal", "labelled", "headed"),
    [(1, True, False), (1, True, True), (1, False, False), (0, False, False), (0, True, False)],
)
def test_a_large_lower_triangle_is_left_to_pandas_too(
    separator, diagonal, labelled, headed, monkeypatch
):
    matrix = squareform(np.random.default_rng(0).random(44850) * 9).round(4)
    names = [f"s{i}" for i in range(300)]
    rows = [list(map(str, row[: i + diagonal])) for i, row in enumerate(matrix)]
    rows = [[name, *row] for name, row in zip(names, rows, strict=True)] if labelled else rows
    text = "\n".join(map(separator.join, [["", *names], *rows] if headed else rows))
    with monkeypatch.context() as patch:
        patch.delattr("stepper.tables.reading.read_square")
        found = read_matrix(text)
    assert np.array_equal(found, matrix)
    assert list(found.index) == (names if labelled else [*range(1, 301)])
    for slip in (text.rpartition(separator)[0], f"{text}{separator}1"):
        with pytest.raises(InputError, match=f"^Line {300 + headed} "):
            read_matrix(slip)


@pytest.mark.parametrize(
    ("cell", "message"), [("8", "not symmetric"), ("oops", "line 150"), ("", "Line 150")]
)
def test_a_slip_far_down_a_large_square_is_found(cell, message):
    rows = [[f"{abs(i - j)}.5" if i != j else "0" for j in range(150)] for i in range(150)]
    rows[149][100] = cell
    with pytest.raises(InputError, match=message):
        read_matrix("\n".join(map(",".join, rows)))
