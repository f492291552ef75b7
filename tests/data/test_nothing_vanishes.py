"""A row or a cell is read, or a message says that it was not."""

import json
import zipfile

import pytest

from theorycheck import InputError
from theorycheck.data.reading import read_rewards

OFFICE = "http://schemas.openxmlformats.org"


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (path := tmp_path / "rewards.csv").write_text(text)
        return path

    return saved


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("last", [4, 30])
def test_stray_quotes_never_swallow_rows(saved, separator, column, last):
    rows = [["arm", "note", "reward"], *(["AB"[n % 2], "ok", str(n)] for n in range(40))]
    rows[3][column], rows[last][column] = f'"{rows[3][column]}', f'{rows[last][column]}"'
    with pytest.raises(InputError, match=f"lines 4 to {last + 1}: quotation marks"):
        read_rewards(saved("\n".join(map(separator.join, rows))))


@pytest.mark.parametrize(("note", "warnings"), [("slow,\nthen fast", 0), ("slow\nB,7\nfast", 1)])
def test_a_remark_may_span_lines(saved, note, warnings):
    rewards = read_rewards(saved(f'arm,reward,note\nA,1,"{note}"\nB,2,\nA,3,\nB,4,\n'))
    assert [arm.rewards.tolist() for arm in rewards.arms] == [[1, 3], [2, 4]]
    assert len(rewards.warnings) == warnings


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (",A,B\n0.5,1,2\n0.7,3,4\n", ["column 1"]),
        (",A,B\n0,1,2\n1,3,4\n", []),
        ("A,B,\n" + "1,2,\n" * 600 + "1,2,5\n", ["column 3"]),
    ],
    ids=["first", "index", "late"],
)
def test_a_column_without_a_name_is_left_out_aloud(saved, text, left_out):
    assert [warning[:8] for warning in read_rewards(saved(text)).warnings] == left_out


def test_columns_that_are_dictionaries_give_their_values():
    rewards = read_rewards({"A": {0: 1.5, 1: 2.5}, "B": {0: 7, 1: 9}})
    assert [arm.rewards.tolist() for arm in rewards.arms] == [[1.5, 2.5], [7, 9]]


def zipped(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def excel(folder, last_cell):
    header = "".join(f'<c r="{c}1" t="inlineStr"><is><t>{c}</t></is></c>' for c in "AB")
    rows = [header, *(f'<c r="A{n}"><v>1</v></c><c r="B{n}"><v>2</v></c>' for n in (2, 3))]
    rows.append(f'<c r="A4"><v>3</v></c><c r="B4" {last_cell}</c>')
    body = "".join(f'<row r="{n}">{row}</row>' for n, row in enumerate(rows, 1))
    main, kinds = f'xmlns="{OFFICE}/spreadsheetml/2006/main"', f"{OFFICE}/officeDocument/2006"

    def link(kind, target):
        return (
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{kinds}/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    parts = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{kinds}/relationships"><sheets>'
        '<sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{body}</sheetData></worksheet>",
    }
    return zipped(folder / "book.xlsx", parts)


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        *((f't="e"><f>1/0</f><v>{e}</v>', e) for e in ("#DIV/0!", "#REF!", "#VALUE!", "#N/A")),
        ("><f>A4+1</f><v/>", "a formula with no stored result"),
    ],
)
def test_an_error_in_excel_is_not_missing(tmp_path, cell, named):
    with pytest.raises(InputError, match=f"row 4: '{named}"):
        read_rewards(excel(tmp_path, cell))


def test_a_formula_is_read_by_its_stored_result(tmp_path):
    rewards = read_rewards(excel(tmp_path, "><f>A4+1</f><v>4</v>"))
    assert rewards.arms[1].rewards.tolist() == [2, 2, 4]


@pytest.mark.parametrize("stored", ['"string" office:string-value=""', '"float" office:value="0"'])
def test_an_error_in_open_document_is_neither_missing_nor_zero(tmp_path, stored):
    def cell(shown, about):
        opening = f"<table:table-cell office:value-type={about}>"
        return f"{opening}<text:p>{shown}</text:p></table:table-cell>"

    one, error = cell(1, '"float" office:value="1"'), f'{stored} table:formula="of:=1/0"'
    rows = [cell("A", '"string"') + cell("B", '"string"'), one * 2, one + cell("#DIV/0!", error)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    with pytest.raises(InputError, match="row 3: '#DIV/0!"):
        read_rewards(zipped(tmp_path / "book.ods", parts))


def test_simulate_names_its_arms_and_its_columns(saved, cli):
    path = saved("plan,clicks\nold,1\nnew,0\nold,0\nnew,0\n")
    asked = ("simulate", "--data", str(path), "--policy", "ucb1", "--horizon", "9", "--runs", "2")
    form = "long form: arms in plan, rewards in clicks"
    assert cli(*asked).out.startswith(f"Read {path}: {form}.\nArms: old; new\n")
    shown = json.loads(cli(*asked, "--json").out)
    assert (shown["source"], shown["notes"], shown["arms"]) == (str(path), [form], ["old", "new"])
