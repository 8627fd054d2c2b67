import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mapcheck
from mapcheck import InputError

ROWS = [
    ["name", "town", "height", "mass", "drift"],
    ["ann", "Lund", "1.62", "1250.5", "-0.5"],
    ["bo", "Oslo", "1.8", "980.25", "0.25"],
    ["cy", "Lund", "1.71", "1410.5", "-1.5"],
    ["di", "Oslo", "1.55", "2020.75", "2.5"],
    ["ed", "Oslo", "1.93", "760.5", "0.75"],
    ["flo", "Lund", "1.68", "1105.5", "-2.25"],
]
NUMBERS = np.array([row[2:] for row in ROWS[1:]], float)


def table(separator=",", cell=str, rows=ROWS):
    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


def with_numbers(spell, separator=";"):
    rows = [ROWS[0], *([*row[:2], *(spell(float(c)) for c in row[2:])] for row in ROWS[1:])]
    return table(separator, rows=rows)


def under_header(line):
    return table().replace("\n", f"\n{line}\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return mapcheck.load(path, **{"scale": "none", **options})

    return read


SPELLINGS = {
    "plain": table(),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "bars": table("|"),
    "spaces": table(" "),
    "padded columns": table(" ", lambda cell: cell.rjust(9)),
    "space after comma": table(", "),
    "all quoted": table(cell=lambda cell: f'"{cell}"'),
    "windows line ends": table().replace("\n", "\r\n"),
    "old mac line ends": table().replace("\n", "\r"),
    "no last line end": table().rstrip(),
    "byte-order mark": table().encode("utf-8-sig"),
    "utf-16": table("\t").encode("utf-16"),
    "decimal commas": table(";").replace(".", ","),
    "quoted decimal commas": with_numbers(lambda x: f'"{x}"'.replace(".", ","), ","),
    "thousands commas": with_numbers(lambda x: f'"{x:,}"', ","),
    "thousands points": with_numbers(lambda x: f"{x:,}".translate({44: 46, 46: 44})),
    "thousands spaces": with_numbers(lambda x: f"{x:,}".translate({44: 0xA0, 46: 44})),
    "exponents": with_numbers(lambda x: f"{x:E}"),
    "minus signs": table().replace("-", "−"),
    "negatives in brackets": with_numbers(lambda x: f"({-x})" if x < 0 else str(x)),
    "trailing minus": with_numbers(lambda x: f"{-x}-" if x < 0 else str(x)),
    "currency": with_numbers(lambda x: f"${x}"),
    "units in cells": with_numbers(lambda x: f"{x} kg"),
    "title": "Field notes, May\n\n" + table(),
    "padded title": "Field notes,,,,\n,,,,\n" + table(),
    "export details": "Exported,2024\nBy,the lab\n\n" + table(),
    "comments": "# made by hand, twice\n# units vary\n" + table(),
    "commented header": "# seed = 0\n# " + table(" "),
    "separator line": "sep=;\n" + table(";"),
    "code fence": f"```csv\n{table()}```\n",
    "group names": "who,,size,size,\n" + table(),
    "units row": under_header(",,m,g,mm"),
    "ruled line": under_header("-,-,-,-,-"),
    "empty rows": table().replace("\ncy", "\n\n,,,,\n   \ncy") + ",,,,\n\n",
    "comment between rows": table().replace("\ncy", "\n# second day\ncy"),
    "trailing separator": table().replace("\n", ",\n"),
    "trailing separator on rows only": table().replace("5\n", "5,\n"),
    "totals": table() + "Total,,10.29,7528,-0.75\n",
    "footnote": table() + "\nSource: our own survey\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(read, spelling):
    data = read(SPELLINGS[spelling])
    assert data.features == ["height", "mass", "drift"]
    assert data.annotations == ["town"]
    assert data.ids == ["ann", "bo", "cy", "di", "ed", "flo"]
    assert len(data.dataset.table) == 6
    assert data.matrix.tolist() == NUMBERS.tolist()


@pytest.mark.parametrize("spelling", ["title", "units row", "totals", "footnote", "comments"])
def test_a_skipped_line_is_reported(read, spelling):
    assert any("Skipped" in warning for warning in read(SPELLINGS[spelling]).warnings)


def test_gzip(read):
    assert read(gzip.compress(table().encode()), "t.csv.GZ").matrix.tolist() == NUMBERS.tolist()


@pytest.mark.parametrize("town", ["Malmö", "Orléans", "São Paulo"])
def test_a_windows_encoding_is_read_and_called_a_guess(read, town):
    data = read(table().replace("Lund", town).encode("cp1252"))
    assert data.dataset.table["town"][0] == town
    assert "guessed" in data.warnings[0]


@pytest.mark.parametrize(("town", "encoding"), [("Москва", "cp1251"), ("東京", "shift_jis")])
def test_another_encoding_can_be_named(read, town, encoding):
    content = table().replace("Lund", town).encode(encoding)
    assert "--encoding" in read(content).warnings[0]
    assert read(content, encoding=encoding).dataset.table["town"][0] == town
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read(content, encoding="klingon")


def test_the_guess_at_a_header_can_be_overruled(read):
    body = table(rows=[row[2:] for row in ROWS[1:]])
    assert read("7,3,11\n" + body, header=True).features == ["7", "3", "11"]
    assert read("1,2,3\n" + body).features == ["1", "2", "3"]
    assert read("1,2,3\n" + body, header=False).matrix[0].tolist() == [1, 2, 3]


def test_a_category_in_two_letter_cases_is_one(read):
    data = read((table() + table(rows=ROWS[1:])).replace("Oslo", "OSLO", 1))
    assert data.dataset.table["town"].value_counts().to_dict() == {"Lund": 6, "Oslo": 6}
    assert "letter case" in data.warnings[0]
    genotypes = (table() + table(rows=ROWS[1:])).replace("Oslo", "Aa").replace("Lund", "aa")
    assert read(genotypes).dataset.table["town"].nunique() == 2


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("first", [0, 2])
def test_without_a_header_the_first_row_is_kept(read, separator, first):
    data = read(table(separator, rows=[row[first:] for row in ROWS[1:]]))
    assert data.matrix.tolist() == NUMBERS.tolist()


def test_r_row_names(read):
    data = read(table().removeprefix("name,"))
    assert (data.ids[0], data.annotations, data.features[0]) == ("ann", ["town"], "height")


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [None, [2001, 2002, 2003]])
def test_numbers_as_column_names_are_not_a_row(read, index, names):
    data = read(pd.DataFrame(NUMBERS, columns=names).to_csv(index=index))
    assert data.matrix.tolist() == NUMBERS.tolist()


def test_repeated_names_are_told_apart(read):
    assert read(table().replace("mass", "height")).features == ["height", "height (2)", "drift"]


@pytest.mark.parametrize(
    "blank", ["", " ", "NA", "n/a", "NaN", "null", "?", "-", "#DIV/0!", "None"]
)
@pytest.mark.parametrize("cell", ["1250.5", "2020.75"])
def test_spellings_of_a_missing_number(read, blank, cell):
    data = read(table().replace(cell, blank), scale="standard")
    assert data.dataset.table["mass"].isna().sum() == 1
    assert data.warnings == (
        "Filled 1 missing cell in 1 row with the median of the column: 'mass'.",
    )


def test_a_word_among_numbers_is_named(read):
    data = read(table().replace("760.5", "about 700"))
    assert "'about 700' in row 5" in data.warnings[0]
    assert "mass" in data.features


def test_words_that_only_look_like_blanks_stay(read):
    assert set(read(table().replace("Lund", "None")).dataset.table["town"]) == {"None", "Oslo"}
    regions = table().replace("Lund", "NA").replace("Oslo", "EU", 1).replace("Oslo", "AS")
    assert set(read(regions).dataset.table["town"]) == {"NA", "EU", "AS"}


def test_leading_zeros_stay(read):
    data = read(table().replace("Lund", "00501").replace("Oslo", "90210"))
    assert set(data.dataset.table["town"]) == {"00501", "90210"}


def test_a_comma_that_could_be_either_mark_is_reported(read):
    data = read("a;b\n" + "".join(f"{n},{n}25;{n * n}\n" for n in range(1, 7)))
    assert data.matrix[0, 0] == 1.125
    assert "'1,125' could mark decimals or thousands" in data.warnings[0]


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y/%m/%d"]
)
def test_dates(read, spelling):
    days = pd.date_range("2024-03-05", periods=6, freq="4D")
    frame = pd.DataFrame({"seen": days.strftime(spelling), "a": NUMBERS[:, 0]})
    assert read(frame.to_csv(index=False)).dataset.table["seen"].tolist() == days.tolist()


def test_dates_that_could_be_either_way_round_stay_text(read):
    data = read("seen,a\n" + "".join(f"0{n}/02/2024,{n * n}.5\n" for n in range(1, 7)))
    assert data.dataset.table["seen"][0] == "01/02/2024"
    assert "day or the month first" in data.warnings[0]


def test_a_quote_mark_can_be_a_word(read):
    words = ["the", '"', "a", "of", '"s', "to"]
    data = read(table(" ", rows=[[w, *row[2:]] for w, row in zip(words, ROWS[1:], strict=True)]))
    assert data.ids == words


LONG = table() + table(rows=ROWS[1:]) * 100


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("a,b,c\n", "header but no rows"),
        (table(rows=ROWS[:4]), "3 usable rows.*at least 5"),
        (table(rows=[row[:2] for row in ROWS]), "no column of measurements"),
        ("a,b\n" + "1,2\n" * 9, "same in every row"),
        (table().replace("bo,Oslo", "bo,Oslo, Norway"), "Row 2 has 6 cells.*5 columns"),
        (LONG + "x,y,1,2,3,4\n", "Line 608 has 6 cells"),
        (table().replace("bo,Oslo", 'bo,"Oslo'), "quote mark"),
        (
            LONG.replace("bo,Oslo", 'bo,"Oslo', 1).replace("ed,Oslo", 'ed,Oslo"', 1),
            "quote mark.*row 2",
        ),
        (table(" ").replace(" 1.71", ""), "Row 3 has 4 cells"),
        (np.random.default_rng(0).bytes(4000), "neither text nor"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"table.csv.*{cause}"):
        read(content)


def test_files_that_cannot_be_opened(read, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        mapcheck.load(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="directory"):
        mapcheck.load(tmp_path)
    with pytest.raises(InputError, match="cannot be read"):
        read(gzip.compress(LONG.encode())[:60], "cut.csv.gz")


@given(
    st.integers(0, 2**31),
    st.sampled_from([",", ";", "\t", "|", " "]),
    st.integers(6, 40),
    st.integers(2, 7),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_what_pandas_writes_is_read_back(
    tmp_path_factory, seed, sep, rows, width, header, label, comma
):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, width)) * 10.0 ** random.integers(-3, 6, width)
    frame = pd.DataFrame(values, columns=list("abcdefg")[:width])
    if label:
        frame.insert(seed % width, "place", random.choice(["St. Ives, UK", "a; b", "O'Neil"], rows))
    path = tmp_path_factory.mktemp("written") / "table.csv"
    frame.to_csv(path, sep=sep, header=header, index=False, decimal="," if comma else ".")
    assert mapcheck.load(path, scale="none").matrix.tolist() == values.tolist()


@given(st.lists(st.sampled_from([*'012.,;\t "a#-\n\n', "NA", "1e9"]), max_size=120))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.mktemp("any") / "table.csv"
    path.write_text("".join(pieces))
    try:
        assert np.isfinite(mapcheck.load(path).matrix).all()
    except InputError as error:
        assert "\n" not in str(error)
