"""A column gets its right role, or the refusal offers an option that gives it."""

import re
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from texturist import TexturistError
from texturist.psychometrics.column_options import ColumnOptions
from texturist.psychometrics.label_files import read_labels
from texturist.psychometrics.rating_files import read_ratings
from texturist.psychometrics.similarity import pool_similarity
from texturist.psychometrics.similarity_files import read_similarity
from texturist.studies.analysis.judgments import mean_ratings


def saved(table, name="t.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(table if isinstance(table, str) else table.to_csv(index=False))
    return name


def means(table, **choices):
    return mean_ratings(read_ratings(saved(table), ColumnOptions(**choices)))


def trials(seed=0, people=6, stimuli=20):
    """Simulated participants rate each image on two scales, each in their own order."""
    generator = np.random.default_rng(seed)
    truth = generator.uniform(1, 7, (stimuli, 2))
    rows = [
        (person, f"t{n}", *(truth[n] + generator.normal(size=2)).round().clip(1, 7))
        for person in range(1, people + 1)
        for n in generator.permutation(stimuli)
    ]
    return pd.DataFrame(rows, columns=["participant", "image", "rough", "glossy"])


def expected(table):
    return table.groupby("image", sort=False)[["rough", "glossy"]].mean()


EXTRAS = {
    "counter": lambda t, g: t.groupby("participant").cumcount(),
    "clock": lambda t, g: g.uniform(0.1, 0.5, len(t)).cumsum().round(1),
    "milliseconds": lambda t, g: g.integers(400, 3000, len(t)),
    "seconds": lambda t, g: g.uniform(0.4, 5, len(t)).round(3),
    "frame rate": lambda t, g: 59.94,
    "years": lambda t, g: t["participant"] % 5 + 2,
    "property": lambda t, g: t["image"].str[1:].astype(int) % 5,
    "levels": lambda t, g: 5 * g.integers(0, 3, len(t)),
    "flag": lambda t, g: g.integers(0, 2, len(t)),
}


@pytest.mark.parametrize("extra", EXTRAS)
def test_other_numbers_under_any_header_are_no_scale(extra):
    table = trials()
    table["zq"] = EXTRAS[extra](table, np.random.default_rng(1))
    with pytest.raises(TexturistError, match=r"'zq' .* --column rating=rough,glossy\."):
        means(table)
    found = means(table, columns={"rating": ["rough", "glossy"], "ignore": "zq"})
    pd.testing.assert_frame_equal(found, expected(table), check_names=False)


@settings(max_examples=25, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(10, 40))
def test_plain_ratings_are_not_doubted(seed, people, stimuli):
    table = trials(seed, people, stimuli)
    pd.testing.assert_frame_equal(means(table), expected(table), check_names=False)


@pytest.mark.parametrize("header", ["sub", "ID", "subject_nr", "Participant No.", "PROLIFIC_PID"])
def test_a_participants_number_is_no_scale(header):
    found = read_ratings(saved(trials().rename(columns={"participant": header})))
    assert (found["participant"].nunique(), set(found["scale"])) == (6, {"rough", "glossy"})


@pytest.mark.parametrize("order", ["participant", "image", "rough"])
def test_participants_under_an_unknown_header_are_asked_about(order):
    table = trials().sort_values(order).rename(columns={"participant": "vp"})
    with pytest.raises(TexturistError, match="'vp'"):
        means(table)
    with pytest.raises(TexturistError, match="--column participant=vp"):
        means(table, columns={"rating": ["rough", "glossy"]})
    assert list(means(table, columns={"participant": "VP"})) == ["rough", "glossy"]


def in_two_conditions(header, first, second):
    table = trials()
    both = [table.assign(**{header: first}), table.assign(**{header: second}, rough=1.0)]
    return pd.concat(both).sample(frac=1, random_state=0), expected(table)["rough"].to_dict()


def test_a_condition_is_kept_apart():
    table, rough = in_two_conditions("Condition", "fovea", "periphery")
    found = means(table)
    assert found["rough (fovea)"].to_dict() == rough
    assert set(found["rough (periphery)"]) == {1}


def test_numbered_blocks_are_repeats_but_named_ones_are_conditions():
    assert list(means(in_two_conditions("block", 1, 2)[0])) == ["rough", "glossy"]
    with pytest.raises(TexturistError, match="'block' divides"):
        means(in_two_conditions("block", "near", "far")[0])


@pytest.mark.parametrize("values", [("near", "far"), (0, 5)])
def test_a_condition_under_an_unknown_header_is_asked_about(values):
    table, rough = in_two_conditions("zq", *values)
    table = table.rename(columns={"rough": "rating"}).drop(columns="glossy")
    with pytest.raises(TexturistError, match=r"'zq' divides.*--where zq=.*condition=zq.*ignore=zq"):
        means(table)
    assert means(table, where={"zq": values[0]})["rating"].to_dict() == rough
    assert means(table, columns={"condition": "zq"})[f"rating ({values[0]})"].to_dict() == rough
    pooled = means(table, columns={"ignore": "zq"})["rating"]
    assert pooled["t3"] == pytest.approx((rough["t3"] + 1) / 2)


def test_a_condition_between_participants_is_asked_about_but_their_particulars_are_not():
    table = trials()
    table["gender"] = table["light"] = table["participant"].map(lambda n: "ab"[n % 2])
    table["began"] = "at " + table["participant"].astype(str)
    with pytest.raises(TexturistError, match=r"'light' divides.*ignore=light\.$"):
        means(table)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("stimulus,P1,P2\noak,3,4\nash,7,8\n", {}),
        ("stimulus,Rater 1,Rater 2,mean\noak,3,4,3.5\nash,7,8,7.5\n", {}),
        ("stimulus,Ann,Ben\noak,3,4\nash,7,8\n", {"participant": ["Ann", "Ben"]}),
        ("stimulus,S1,S2\noak,3,4\nash,7,8\n", {"participant": "S*"}),
        ("participant,oak,ash\n1,3,7\n2,4,8\n", {}),
        (",participant,oak,ash\n0,a,3,7\n1,b,4,8\n", {}),
        ("who,oak,ash\na,3,7\nb,4,8\n", {"participant": "who"}),
        ("ID,oak.png,ash.png\n1,3,7\n2,4,8\n", {}),
        ("ID,wood,rough\n1,oak,3\n1,ash,7\n2,oak,4\n2,ash,8\n", {}),
        ("name,wood,rough\nAnn,oak,3\nAnn,ash,7\nBen,oak,4\nBen,ash,8\n", {}),
        ("sub,condition,wood,rough\n1,a,oak,3\n1,a,ash,7\n2,a,oak,4\n2,a,ash,8\n", {}),
        ("sub,item,rating,sure\n1,oak,3,1\n1,ash,7,2\n2,oak,4,3\n2,ash,8,1\n", {}),
        ("sub,item,phase,rating\n1,oak,practice,9\n1,oak,main,3\n1,ash,main,7\n2,oak,main,4\n"
         "2,ash,main,8\n", {}),
    ],
)  # fmt: skip
def test_two_peoples_ratings_on_one_scale(text, columns):
    found = read_ratings(saved(text), ColumnOptions(columns))
    assert found["participant"].nunique() == 2
    assert mean_ratings(found).to_numpy().tolist() == [[3.5], [7.5]]


TRIPLETS = "participant,a,b,c,response\n" + "p,1,2,3,3\np,1,2,4,1\np,2,3,4,2\n" * 3
QUADRUPLES = "resp,S1,S2,S3,S4\n" + "1,1,2,3,4\n0,1,3,4,5\n1,2,3,4,6\n" * 3


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_ratings, "stimulus,S1,S2\noak,3,4\nash,7,8\n", "people or scales"),
        (read_ratings, "stimulus,rough,rough_sd,n\noak,3,1,9\nash,7,2,8\n", "rating=rough."),
        (read_ratings, "sub,tex,rough\n1,1,3\n1,2,7\n2,1,4\n2,2,8\n", "stimulus=tex"),
        (read_ratings, "view,wood,rough\nn,oak,3\nn,ash,7\nf,oak,4\nf,ash,8\n", "view, wood"),
        (read_ratings, TRIPLETS, "triplets"),
        (read_ratings, TRIPLETS.replace("response", "odd"), "triplets"),
        (read_ratings, QUADRUPLES, "MLDS"),
        (read_similarity, TRIPLETS, "triplets"),
        (read_similarity, QUADRUPLES, "MLDS"),
        (read_similarity, "ref,left,right,sim\na,b,c,1\nb,c,a,0\nc,a,b,1\n", "triplets"),
        (read_similarity, "first,second,rating\na,b,1\na,c,5\nb,c,2\n", "distance=rating"),
        (
            read_similarity,
            "x,y,rating,model_dist\na,b,1,3\na,c,5,2\nb,c,2,1\n",
            "rating, model_dist",
        ),
        (read_similarity, "sub,group,item,pile\n1,x,a,1\n1,x,b,2\n", "groups: group, pile"),
        (read_ratings, "vp,image,rough\n1,oak,3\n1,ash,7\n2,oak,4\n", "'vp' tells"),
        (read_ratings, "image,response,took\noak,f,3\nash,j,7\n", "answers are words"),
        (read_labels, "file,wood,origin\na,oak,x\nb,ash,y\n", "labels: wood, origin"),
    ],
)
def test_an_unclear_role_is_refused_with_the_candidates(read, text, message):
    with pytest.raises(TexturistError, match=re.escape(message)):
        read(saved(text))


@pytest.mark.parametrize(
    ("header", "columns", "expected"),
    [
        *((name, {}, 0.75) for name in ("dissim", "Dissimilarity rating", "meanDist", "different")),
        *((name, {}, 0.25) for name in ("similarity_rating", "sim", "How alike?")),
        ("rating", {"distance": "rating"}, 0.75),
        ("rating", {"similarity": "rating"}, 0.25),
    ],
)
def test_the_direction_of_pairs(header, columns, expected):
    text = f"trial,stimA,stimB,{header},latency\n1,a,b,1,532\n2,a,c,4,911\n3,b,c,3,640\n"
    found = read_similarity(saved(text), options=ColumnOptions(columns))
    assert pool_similarity(found).values[0, 1] == expected


@pytest.mark.parametrize("header", ["condition", "viewing"])
def test_a_condition_of_pairs_is_neither_a_stimulus_nor_averaged(header):
    rows = [
        ("p", view, *pair, n if view == "near" else 1)
        for view, (n, pair) in product(("near", "far"), enumerate(combinations("abcd", 2)))
    ]
    path = saved(pd.DataFrame(rows, columns=["participant", header, "x", "y", "similarity"]))
    with pytest.raises(TexturistError, match=f"--where {header}=near"):
        read_similarity(path)
    pooled = pool_similarity(read_similarity(path, options=ColumnOptions(where={header: "near"})))
    assert (pooled.names, pooled.values[0].tolist()) == (list("abcd"), [1, 0, 0.2, 0.4])


def test_a_triangle_that_is_named_as_distances_is_asked_about():
    path = saved(",a,b,c\na,,1,4\nb,,,3\nc,,,\n", "dissimilarities.csv")
    with pytest.raises(TexturistError, match="--distances"):
        read_similarity(path)
    assert pool_similarity(read_similarity(path, True)).values[0, 1] == 0.75


def test_each_file_in_a_folder_is_a_participant():
    table = trials()
    for person, rows in table.groupby("participant"):
        saved(rows.drop(columns="participant"), f"data/p{person}.csv")
    saved("", "data/stopped.csv")
    found = read_ratings("data")
    assert sorted(set(found["participant"])) == [f"p{n}" for n in range(1, 7)]
    pd.testing.assert_frame_equal(mean_ratings(found), expected(table), check_names=False)
    saved("image,contrast\nt1,3\n", "data/conditions.csv")
    with pytest.raises(TexturistError, match=r"conditions\.csv: its columns are not those"):
        read_ratings("data")


def test_each_matrix_in_a_list_is_a_participant():
    first = saved(",a,b,c\na,1,0.2,0\nb,0.2,1,0.5\nc,0,0.5,1\n", "ann.csv")
    second = saved(",c,b,a\nc,1,0.5,0\nb,0.5,1,0.6\na,0,0.6,1\n", "ben.csv")
    pooled = pool_similarity(read_similarity([first, second]))
    assert (pooled.values[0, 1], pooled.counts[0, 1]) == (pytest.approx(0.4), 2)


def test_stimuli_that_were_not_placed_are_no_group():
    text = "participant,stimulus,group\na,x,NA\na,y,NA\nb,x,1\nb,y,2\n"
    assert pool_similarity(read_similarity(saved(text))).values[0, 1] == 0
