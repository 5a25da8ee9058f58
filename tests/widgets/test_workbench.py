from pathlib import Path

import pandas as pd
import pytest
from examples import bundled_for
from playwright.sync_api import expect

import stepper
from stepper.exports.spreadsheet import write_table
from stepper.language.words import words_for
from stepper.registry import METHODS
from stepper.runs.report import cluster_lines
from stepper.widgets.workbench_files import write_download

NOTEBOOK = Path(__file__).parents[2] / "notebooks/90-your-own-data.ipynb"
CZECH = "Měření SO₂\n\nstanice;jaro;léto\nTuřany;22,5;16,7\nKraví hora;7,2;5,5\nDobrovského;6,8;5,2"
HOSTILE = ["<img src=x onerror=window.hit=1>", "$x^$", "50% & _a", "=1+1"]
SLOW = {"timeout": 120_000}


def send(bench, **fields):
    for name, value in fields.items():
        bench._receive(bench._form, {"name": name, "value": value}, [])
    return bench._form.view


@pytest.mark.parametrize("method", METHODS)
def test_every_method_replays_and_its_python_repeats_it(method):
    bench, made = stepper.Workbench(), {}
    table, typed_in = bundled_for(method)
    view = send(bench, bundled=table, method=method, **typed_in, replay=None)
    assert not view["errors"]
    assert bench.trace.method == method
    exec(bench._result.view["python"], made)
    assert made["trace"].decisions() == bench.trace.decisions()


def test_a_cross_table_is_announced_as_one():
    view = send(stepper.Workbench("cluster,a,b\nI,5,1\nII,0,4\nIII,2,2"), method="agreement")
    assert view["preview"]["facts"].startswith("Read a cross-table with 3 rows. It has 2 columns")


def test_a_change_never_leaves_an_old_result_showing():
    bench = stepper.Workbench("0 2 7")
    send(bench, linkage="single", replay=None)
    assert bench.trace.heights.tolist() == [2, 5]
    send(bench, linkage="complete")
    assert bench.trace.heights.tolist() == [2, 7]
    view = send(bench, k="nine")
    assert "“Clusters k” must be a whole number" in view["errors"]["method"]["text"]
    assert bench.trace is None
    assert len(bench.children) == 1


def test_an_answer_outlives_a_correction_but_not_another_table():
    bench = stepper.Workbench("k,x\n,kg\nA,8\nB,6")
    [(choice, label)] = bench._form.view["errors"]["reading"]["choices"]
    assert label == "Leave out lines: 2"
    send(bench, choice=choice, text="k,x\n,kg\nA,8\nB,7")
    assert bench.table.x.tolist() == [8, 7]
    send(bench, text="k,x\nP,1\nQ,5\nR,3")
    assert bench.table.x.tolist() == [1, 5, 3]


def test_a_matrix_is_offered_only_the_methods_that_take_one():
    bench = stepper.Workbench()
    view = send(
        bench, method="kmeans", scale="zscore", bundled="six_point_correlations", replay=None
    )
    offered = {value for value, _ in view["method"][0]["options"]}
    assert {"agglomerate", "divide"} <= offered and not offered & {"kmeans", "mixture"}
    assert bench.trace.heights[0] == pytest.approx(0.142, abs=5e-4)


def test_columns_and_a_typed_start():
    bench = stepper.Workbench("k x y\nA 0 50\nB 4 10\nC 7 30")
    send(bench, columns=["x"], method="kmeans", begin="centres", centres="2; 7", replay=None)
    assert bench.trace.within_ss == 8


def test_every_download_is_a_file_of_its_kind(monkeypatch):
    bench, sent = stepper.Workbench("0 2 7"), {}
    send(bench, replay=None)
    monkeypatch.setattr(bench._result, "send", lambda m, b=None: sent.update({m.get("file"): b}))
    starts = {"csv": b"\xef\xbb\xbf", "xlsx": b"PK", "pptx": b"PK", "json": b"{", "pdf": b"%PDF"}
    for name, _ in bench._result.view["files"]:
        bench._receive(bench._result, {"download": name}, [])
        assert sent[name][0].startswith(starts.get(name.split(".")[1], b"<!"))
    assert len(sent.keys() - {None}) == 8


def test_another_table_forgets_that_the_objects_were_in_columns():
    bench = stepper.Workbench("A,B,C,D\n1,2,8,9")
    [(choice, label)] = send(bench, replay=None)["errors"]["method"]["choices"]
    assert label == "Objects are in: Columns"
    send(bench, choice=choice)
    assert len(bench.trace.data) == 4
    send(bench, text="k,x,y\nP,1,4\nQ,5,7\nR,3,3")
    assert bench.trace.data.names == ["P", "Q", "R"]


def test_messages_use_the_names_of_the_fields_in_the_readers_language():
    bench = stepper.Workbench("x,y\n1.5,2\nNA,7\n4,4\n9,1", language="cs")
    error = bench._form.view["errors"]["reading"]
    assert error["text"].startswith("1 objekt je neúplný: na řádku 3")
    assert error["choices"] == [({"missing": "drop"}, "Neúplné objekty: Vynechat")]
    view = send(bench, choice={"missing": "drop"}, k="9", replay=None)
    assert view["errors"]["method"]["text"].endswith("“ musí být celé číslo od 1 do 3, ne 9.")
    view = send(bench, language="en", method="likeliest_partition", k="3", replay=None)
    assert "“Covariances: Unrestricted”" in view["errors"]["method"]["text"]


def test_an_upload_outlives_the_kernel_and_its_python_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "mine.ipynb"))
    bench = stepper.Workbench()
    for content in (b"x\n1\n2", b"class,x\n1,2.0\n1,2.2\n2,6.1\n2,6.6"):
        bench._receive(bench._form, {"chunk": 0, "name": "../a.csv", "last": True}, [content])
    assert sorted(path.name for path in Path("uploads").iterdir()) == ["_a-2.csv", "_a.csv"]
    send(bench, choice={"classes": "class"}, method="kmeans", replay=None)
    again, made = stepper.Workbench(), {}
    assert again._result.view["crossTable"][1] in (["Cluster 1", *"20"], ["Cluster 1", *"02"])
    exec(again._result.view["python"], made)
    assert made["trace"].decisions() == bench.trace.decisions()
    write_download(again._bench.run, Path("steps.xlsx"), "en")
    sheets = pd.read_excel("steps.xlsx", sheet_name=None, engine="openpyxl")
    assert sorted(sheets["centres"].x[-2:]) == pytest.approx([2.1, 6.35])
    assert sheets["clusters"].iloc[:, -1].tolist() == bench.trace.labels.tolist()


def test_noise_is_listed_last_and_as_noise():
    lines = cluster_lines(pd.Series([0, 1, 1], [*"ABC"]), words_for("en"))
    assert list(lines) == ["Cluster 1: B, C", "Noise: A"]


def test_a_czech_table_is_pasted_and_stepped_through_in_jupyterlab(lab, tmp_path):
    lab.open(NOTEBOOK)
    page = lab.run_all()
    bench, player = page.locator(".stepper-workbench"), page.locator(".stepper-player")
    area = bench.locator("textarea")

    area.fill(CZECH.replace("5,5", "5,5x"))
    expect(bench.get_by_role("alert")).to_contain_text("line 5, column 'léto'", **SLOW)
    expect(area).to_have_value(CZECH.replace("5,5", "5,5x"))

    area.fill(CZECH)
    bench.get_by_label("Linkage").select_option(label="Complete linkage")
    bench.get_by_role("button", name="Replay").click()
    expect(bench.locator(".workbench-facts")).to_contain_text("Decimal mark: comma", **SLOW)
    player.click(position={"x": 5, "y": 5})
    for frame in (1, 2):
        page.keyboard.press("ArrowRight")
        expect(player).to_have_attribute("data-frame", str(frame), **SLOW)
    expect(player).to_contain_text("join B and C")
    assert lab.evaluate("print(round(bench.trace.heights[0], 9))") == "0.5"

    table = pd.DataFrame({"x": [0, 1, 5, 7]}, pd.Index(HOSTILE, name="name"))
    write_table(table, tmp_path / "odd.xlsx")
    bench.locator("input[type=file]").set_input_files(tmp_path / "odd.xlsx")
    expect(bench.locator("table")).to_contain_text("<img src=x onerror", **SLOW)
    bench.get_by_role("button", name="Replay").click()
    expect(bench.locator("pre")).to_contain_text("read_table('uploads/odd.xlsx')", **SLOW)
    with page.expect_download() as download:
        bench.get_by_role("button", name="Clusters (.xlsx)").click()
    download.value.save_as(tmp_path / "clusters.xlsx")
    clusters = stepper.read_table(tmp_path / "clusters.xlsx").cluster
    assert clusters.to_dict() == dict(zip(HOSTILE, [1, 1, 2, 2], strict=True))
    assert page.evaluate("window.hit") is None
    assert bench.locator("img").count() == 0

    area.click()  # the greyed paste box does not take over
    lab.run_all()
    expect(bench.locator("table").first).to_contain_text("<img src=x onerror", **SLOW)
    expect(area).to_have_value(CZECH)
    bench.get_by_role("button", name="Use the pasted table").click()
    expect(bench.locator("table").first).to_contain_text("Kraví hora", **SLOW)


def test_the_preview_writes_large_numbers_out():
    view = send(stepper.Workbench("firm,revenue\nA,1210500000\nB,98400000"), linkage="single")
    assert "'1210500000'" in str(view["preview"])
