"""A table as people save it gives the same study as a clean one, or a message with the cause."""

import zipfile

import pandas as pd
import pytest

from course.errors import CourseError
from tests.bank.tables import from_file, plants

FORMULA = "height ~ water + soil"
TABLE = plants(30)[["height", "water", "soil"]]
CLEAN = TABLE.to_csv(index=False)
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(path, merged="", **sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def links(*targets):
        each = (
            f'<Relationship Id="{n}" Type="{LINKS}/{t}" Target="{to}"/>' for n, t, to in targets
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    joined = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", links(("a", "officeDocument", "xl/workbook.xml")))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>',
        )
        parts = ((name, "worksheet", f"worksheets/{name}.xml") for name in sheets)
        book.writestr("xl/_rels/workbook.xml.rels", links(*parts))
        for name, rows in sheets.items():
            body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{body}</sheetData>{joined}</worksheet>'
            book.writestr(f"xl/worksheets/{name}.xml", sheet)
    return path


def read(tmp_path, content, formula=FORMULA):
    path = tmp_path / "plants.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return from_file(path, formula)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
        TABLE.to_csv(index=False, sep=";", decimal=","),
        TABLE.to_csv(index=False, decimal=","),
        TABLE.to_csv(),
        f"Plant height, spring\n\n{CLEAN}\nTotal,1000,\nSource: our greenhouse\n",
        CLEAN.replace(",", " , "),
        CLEAN.replace("loam", "Loam", 1).replace("sand", "SAND ", 1),
        CLEAN + "NA,20,clay\n50,,clay\n50,#N/A,sand\n50,20,?\n",
    ],
    ids=lambda _: "",
)
def test_a_csv_file_as_saved_gives_the_clean_table(tmp_path, content):
    pd.testing.assert_frame_equal(read(tmp_path, content).rows, TABLE)


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    rows = [["Our plants"], [*TABLE.columns], *TABLE.to_numpy().tolist()]
    path = workbook(tmp_path / "a.xlsx", notes=[["height"], ["in cm"]], spring=rows)
    pd.testing.assert_frame_equal(from_file(path, FORMULA).rows, TABLE)

    workbook(path, spring=rows, autumn=rows[:-5])
    with pytest.raises(CourseError, match="'spring', 'autumn' all have.*--sheet"):
        from_file(path, FORMULA)
    assert len(from_file(path, FORMULA, "autumn").rows) == 25
    with pytest.raises(CourseError, match="no sheet 'fall'"):
        from_file(path, FORMULA, "fall")


def test_a_merged_cell_names_the_group_of_all_its_rows(tmp_path):
    table = TABLE.assign(soil=["clay"] * 3 + [*TABLE.soil[3:]])
    rows = [[*table.columns], *table.to_numpy().tolist()]
    rows[2][2] = rows[3][2] = ""
    path = workbook(tmp_path / "a.xlsx", "C2:C4", spring=rows)
    pd.testing.assert_frame_equal(from_file(path, FORMULA).rows, table)


def test_only_rows_that_lack_one_of_the_models_columns_are_left_out(tmp_path):
    table = TABLE.assign(remark=None, water=TABLE.water.mask(TABLE.index < 3))
    study = read(tmp_path, table.to_csv(index=False))
    assert (len(study.rows), study.left_out) == (27, 3)
    assert "remark" not in study.rows


def test_a_group_called_none_is_a_group_for_students_too(tmp_path):
    study = read(tmp_path, CLEAN.replace("clay", "None"))
    assert study.factors[0].levels == ("loam", "none", "sand")
    assert len(study.rows.dropna()) == 30


def test_groups_may_mix_numbers_and_words(tmp_path):
    mixed = CLEAN.replace("clay", "1").replace("loam", "2").replace("sand", "3+")
    assert read(tmp_path, mixed, "height ~ C(soil)").factors[0].levels == ("1", "2", "3+")


def test_thousands_are_read_where_other_numbers_show_the_decimal_mark(tmp_path):
    table = TABLE.assign(water=[f"${1000 + 7 * n:,}" for n in range(30)])
    assert read(tmp_path, table.to_csv(index=False)).rows.water[1] == 1007
    with pytest.raises(CourseError, match="'.1,000' in row 2, which could be 1000 or 1"):
        read(tmp_path, table.assign(height=range(30)).to_csv(index=False))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("height,water,soil\n", "'height' is empty"),
        (b"PK\x03\x04 broken", "cannot be opened as a workbook"),
        (CLEAN + "50,about 20,clay\n", "'water' holds numbers, but row 32 has 'about 20'"),
        (CLEAN + "50,-999,clay\n", "-999.*code for a missing value"),
        (CLEAN + "50,20,5,clay\n", "row 32 has more cells"),
        (CLEAN.replace("clay", "Aa").replace("sand", "AA"), "differ only in capitals"),
        (CLEAN.replace("water", "height"), "2 columns called 'height'"),
    ],
)
def test_a_file_that_is_unclear_gets_a_message_that_names_the_cause(tmp_path, content, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, content)
