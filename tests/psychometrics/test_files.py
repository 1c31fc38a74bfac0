"""Tables as spreadsheets save them."""

import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texturist import TexturistError
from texturist.core.tables import write_table
from texturist.psychometrics.label_files import read_labels
from texturist.psychometrics.names import folded, match_names
from texturist.psychometrics.rating_files import read_ratings
from texturist.psychometrics.similarity import pool_similarity
from texturist.psychometrics.similarity_files import read_similarity
from texturist.studies.analysis.judgments import mean_ratings

WIDE = "stimulus,rough,coarse\noak,1.5,2\nash,3,4\nelm,5,-6\n"
MATRIX = ",a,b,c,d\na,1,0.5,0.2,0\nb,0.5,1,0.4,0.1\nc,0.2,0.4,1,0.9\nd,0,0.1,0.9,1\n"
BARE = "1,0.5,0.2,0\n0.5,1,0.4,0.1\n0.2,0.4,1,0.9\n0,0.1,0.9,1\n"
PAIRS = "a,b,0.5\na,c,0.2\na,d,0\nb,c,0.4\nb,d,0.1\nc,d,0.9\n"

SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "workbook": lambda text: [line.split(",") for line in text.splitlines()],
    "old mac": lambda text: text.replace("\n", "\r"),
    "german": lambda text: text.replace(",", ";").replace(".", ","),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaced": lambda text: text.replace(",", " , "),
    "quoted": lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "titled": lambda text: "My results,,\n,,\n" + text + "\nMade in the lab\n",
    "gappy": lambda text: text.replace("\n", ",,\n\n,,\n"),
    "indented": lambda text: "".join(f",{line}\n" for line in text.splitlines()),
    "typographic": lambda text: text.replace("-", "\u2212"),
}


def workbook(**sheets):
    def typed(cell):
        return float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell or None

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(map(typed, row)))
    book.save("table.xlsx")
    return "table.xlsx"


def file(text):
    if isinstance(text, list):
        return workbook(Data=text, Empty=[])
    Path("table.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return "table.csv"


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        WIDE + "Mean,3,0\n",
        WIDE.replace("stimulus", ""),
        WIDE.replace("stimulus", "Wood"),
        "rough,File Name,coarse,model\n1.5,oak,2,1\n3,ash,4,1\n5,elm,-6,2\n",
        "Subject ID,Image,rough,coarse,RT\n1,oak,1,2,9\n2,Oak,2,NA,9\n1,ash,3,4,9\n1,elm,5,-6,9\n",
        "item,attribute,trial,score\noak,rough,1,1.5\noak,coarse,1,2\nash,rough,2,3\n"
        "ash,coarse,2,4\nelm,Rough,3,5\nelm,coarse,3,-6\n",
        "rater,scale,oak,ash,elm\nA,rough,1.5,3,5\nA,coarse,2,4,-6\n",
    ],
)
def test_every_form_of_ratings_gives_the_same_means(text, saved):
    means = mean_ratings(read_ratings(file(SAVED[saved](text))))
    assert means.to_dict("split") == {
        "index": ["oak", "ash", "elm"],
        "columns": ["rough", "coarse"],
        "data": [[1.5, 2], [3, 4], [5, -6]],
    }


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "text",
    [
        MATRIX,
        BARE,
        "NaN" + BARE[1:],
        "name" + MATRIX,
        "a,b,c,d\n" + BARE,
        MATRIX.partition("\n")[2],
        MATRIX.translate(str.maketrans("abcd", "1234")),
        MATRIX.translate(str.maketrans("abcd", "7395")),
        ",d,c,b,a\na,0,0.2,0.5,1\nb,0.1,0.4,1,0.5\nc,0.9,1,0.4,0.2\nd,1,0.9,0.1,0\n",
        "1\n0.5,1\n0.2,0.4,1\n0,0.1,0.9,1\n",
        ",a,b,c,d\na,,0.5,0.2,0\nb,,,0.4,0.1\nc,,,,0.9\nd,,,,\n",
        "100,50,20,0\n50,100,40,10\n20,40,100,90\n0,10,90,100\n",
        PAIRS,
        "left,right,similarity\n" + PAIRS,
        "i,j,distance\na,b,5\na,c,8\na,d,10\nb,c,6\nb,d,9\nc,d,1\n",
    ],
)
def test_every_form_of_similarity_gives_the_same_matrix(text, saved):
    pooled = pool_similarity(read_similarity(file(SAVED[saved](text))))
    np.testing.assert_allclose(pooled.values, np.loadtxt(BARE.splitlines(), delimiter=","))


def test_a_matrix_from_numpy_and_ratings_without_names_or_header():
    np.savetxt("m.txt", matrix := np.loadtxt(BARE.splitlines(), delimiter=","))
    np.testing.assert_allclose(pool_similarity(read_similarity("m.txt")).values, matrix)
    means = mean_ratings(read_ratings("m.txt"))
    assert (list(means.index), means.columns[1]) == (["1", "2", "3", "4"], "scale 2")


def test_yes_and_no_are_ratings_and_practice_is_not():
    text = "participant,image,texture,practice\nA,x,yes,TRUE\nA,x,No,FALSE\nA,y,Yes,FALSE\n"
    assert mean_ratings(read_ratings(file(text)))["texture"].to_dict() == {"x": 0, "y": 1}


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("file,model\nx,a\ny,A\nz,b\n", "xyz"),
        ("x,a\ny,a\nz,b\n", "xyz"),
        ("Category;seed;output\na;1;x\na;2;y\nb;3;z\n", "xyz"),
        ("label\na\na\nb\n", "123"),
        ("a\na\nb\n", "123"),
    ],
)
def test_labels(text, index):
    assert read_labels(file(text)).to_dict() == dict(zip(index, "aab", strict=True))


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_ratings, WIDE.replace("3", "3ish"), "line 3: '3ish' is not a number"),
        (read_ratings, WIDE.replace("3", '"3,000"'), "3,000 has a comma but 1.5 a point"),
        (read_ratings, WIDE.replace("3,4", "3,5,4"), "line 3: this row has more cells"),
        (read_ratings, WIDE.replace("coarse", "Rough"), "two columns have one name"),
        (read_ratings, WIDE.replace("ash", ""), "line 3: this row's stimulus is empty"),
        (read_ratings, WIDE.encode("utf-16-le"), "CSV UTF-8"),
        (read_ratings, WIDE + '"cut', "cannot be read as a table"),
        (read_ratings, "", "no table"),
        (read_ratings, 'file,size\na,980\nb,"1,250"\n', "line 3: 1,250 may have a decimal"),
        (read_similarity, BARE.replace("1,", "0,").replace(",1\n", ",0\n"), "--distances"),
        (read_similarity, BARE.partition("\n")[2], "3 rows but 4 columns"),
        (read_similarity, MATRIX.replace("\nb", "\nq"), "'q' has a row but no column"),
        (read_similarity, "stimulus,group\nx,1\nx,2\n", "'x' is in two groups"),
        (read_labels, "file,model\nx,a\nx,b\n", "two labels"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(TexturistError, match=message):
        read(file(text))


def test_a_name_that_fits_two_files_is_refused():
    with pytest.raises(TexturistError, match="could be"):
        match_names(["oak"], ["a/oak.png", "b/oak.png"])


@given(
    st.lists(
        st.from_regex(r"[-=@+x][a-z,;\" é]{0,6}[a-z]", fullmatch=True), min_size=3, unique=True
    )
)
def test_our_own_tables_are_read_back(names):
    write_table("own.csv", [{"stimulus": name, "=rough": n} for n, name in enumerate(names)])
    assert Path("own.csv").read_text("utf-8").startswith("stimulus,'=rough")
    assert list(mean_ratings(read_ratings("own.csv"))["=rough"].index) == names


@given(
    st.lists(st.text("aéêöß€œµ²", min_size=1, max_size=5), min_size=2, unique_by=folded),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_names_survive_every_encoding(names, encoding):
    # With a letter between the accents, no text in Windows-1252 is valid UTF-8 as well.
    names = ["x".join(name) for name in names]
    text = "stimulus,rough\n" + "".join(f"{name},{n}\n" for n, name in enumerate(names))
    assert list(read_ratings(file(text.encode(encoding)))["stimulus"]) == names


def test_one_of_several_sheets_must_be_named():
    path = workbook(
        Pilot=[["image", "rough"], ["oak", "1"]], Main=[["image", "rough"], ["oak", "7"]]
    )
    with pytest.raises(TexturistError, match=r"sheets Pilot, Main.*table.xlsx#Pilot"):
        read_ratings(path)
    assert list(read_ratings(f"{path}#main")["rating"]) == [7]
    Path(path).write_bytes(Path(path).read_bytes()[:999])
    with pytest.raises(TexturistError, match="cannot be read as a table"):
        read_ratings(path)


def test_a_merged_cell_holds_for_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in [("sub", "image", "rough"), ("A", "oak", 1), (None, "ash", 2), ("B", "oak", 3)]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save("merged.xlsx")
    assert list(read_ratings("merged.xlsx")["participant"]) == ["A", "A", "B"]
