"""The server, as a participant's page and the owner use it. The participants are scripts."""

import secrets
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import texturist as tx
from texturist.studies.export import study_tables
from texturist.studies.running import RunningStudy

TEXTURE = '[[task]]\nkind = "texture"\nrepeats = 100\n'
SCREEN = {"screen_width": 800, "screen_height": 600, "pixel_ratio": 1}


def client(server, token=None):
    headers = {"Authorization": f"Bearer {token or secrets.token_hex(16)}"}
    link = server.links["participants"]
    return httpx.Client(base_url=link, headers=headers, trust_env=False, verify=False)


def joined(server, **more):
    person = client(server)
    assert person.post("participants", json={"screen": SCREEN, **more}).status_code == 204
    assert answer(person, 0).status_code == 204
    return person


def answer(person, step, **fields):
    return person.post("responses", json={"step": step, "milliseconds": 5, **fields})


def test_a_cut_outs_thumbnail_lies_on_the_studys_background(make_study, start_server):
    picture = Image.new("LA", (64, 64))
    picture.paste((255, 255), (24, 24, 40, 40))
    picture.save("dot.png")
    task = '[[task]]\nkind = "rating"\nreference = true\nscales = [{ name = "a" }]\n'
    make_study(f"[display]\ngrey = 60\n{task}", images="dot.png")
    person = joined(start_server("study", "serve", "study"))
    (alias,) = person.get("state").json()["tasks"][0]["stimuli"]
    Path("small.jpg").write_bytes(person.get(f"stimuli/{alias}?small").content)
    assert tx.read("small.jpg")[0, 0] == pytest.approx(60 / 255, abs=0.01)


def test_what_was_acknowledged_survives_a_kill_and_resending_counts_once(make_study, start_server):
    make_study(TEXTURE)
    server = start_server("study", "serve", "study")
    links, people = server.links, [joined(server) for _ in range(20)]
    acknowledged, under_way = [0] * 20, threading.Event()

    def work(n):
        try:
            for step in range(1, 401):
                answer(people[n], step, ratings=[step % 2]).raise_for_status()
                acknowledged[n] = step
                if sum(acknowledged) > 300:
                    under_way.set()
        except httpx.TransportError:
            pass

    with ThreadPoolExecutor(20) as pool:
        jobs = pool.map(work, range(20))
        assert under_way.wait(60)
        server.kill()
        list(jobs)
    server.start()
    assert server.links == links
    assert max(acknowledged) < 400
    for person, last in zip(people, acknowledged, strict=True):
        assert person.get("state").json()["done"] - 1 in (last, last + 1)
        person.post("participants", json={"screen": SCREEN})
        for step in (last + 1, last + 1, max(1, last)):
            wrong = step <= last
            assert answer(person, step, ratings=[(step + wrong) % 2]).status_code == (
                409 if wrong else 204
            )
    rows = study_tables("study")["ratings"]
    assert len(rows) == sum(acknowledged) + 20
    assert all(row["rating"] == row["trial"] % 2 for row in rows)


def test_bad_requests_are_refused_and_keep_nothing(make_study, start_server):
    make_study('[[task]]\nkind = "grouping"\n' + TEXTURE)
    person = joined(start_server("study", "serve", "study"))
    everything = [{"members": [0, 1, 2, 3]}]
    refused = [
        (409, answer(person, 2, groups=everything)),
        (400, answer(person, 1, ratings=[1])),
        (400, answer(person, 1, groups=[{"members": [0, 1, 2]}])),
        (400, answer(person, 1, groups=[*everything, {"members": [1]}])),
        (422, answer(person, 1, groups=[{"members": [0, 1, 2, 3], "reason": "x" * 501}])),
        (422, answer(person, -1)),
        (422, answer(person, 1, groups=everything, extra=1)),
        (422, person.post("responses", content=b'{"step": 1, "milliseconds": NaN}')),
        (422, person.post("responses", content=b"[" * 100_000)),
        (422, person.post("responses", content=b"\xff\xfe")),
        (413, person.post("responses", content=b" " * 600_000)),
        (413, person.post("responses", content=iter([b" " * 100_000] * 6))),
    ]
    assert [reply.status_code for _, reply in refused] == [status for status, _ in refused]
    assert person.get("state").json()["done"] == 1
    assert answer(person, 1, groups=everything).status_code == 204
    assert answer(person, 2, groups=[{"members": [0, 1]}]).status_code == 400
    answer(person, 2, groups=[]), answer(person, 3)
    assert [answer(person, 4, ratings=r).status_code for r in ([2], [], [1, 1], [1])] == [
        400,
        400,
        400,
        204,
    ]


def test_nobody_sees_anothers_data_and_names_give_nothing_away(make_study, start_server):
    make_study('codes = ["P1", "=P2"]\n[[task]]\nkind = "resemblance"\n', count=2)
    server = start_server("study", "serve", "study")
    assert server.address.startswith("http://127.0.0.1:")
    person, stranger = joined(server, code=" =p2 "), client(server)
    answer(person, 1, ratings=[1])
    state = person.get("state")
    assert not any(word in state.text for word in ("secret", "synthes", "left"))
    files = [person.get(f"stimuli/{name}") for name in state.json()["steps"][0]["show"]]
    differing = {key for key in files[0].headers if files[0].headers[key] != files[1].headers[key]}
    assert differing <= {"content-length", "date"}
    assert stranger.get("state").status_code == answer(stranger, 2, ratings=[0]).status_code == 401
    for code, message in (("=P2", "in use"), ("P3", "not one of"), ("", "not one of")):
        assert message in stranger.post("participants", json={"screen": SCREEN, "code": code}).text
    assert stranger.get(f"{server.address}/s/guess/front").status_code == 404
    assert stranger.get("stimuli/..%2Fresponses.db").status_code == 404
    results = f"{server.address}/results/ratings.csv"
    assert person.get(results).status_code == 401
    owner = client(server, server.links["owner"].partition("#")[2])
    assert owner.get(results).text.splitlines()[1].startswith("'=P2,resemblance,1,False,secret")
    with pytest.raises(tx.TexturistError, match="Choose another port"):
        tx.serve_study("study", port=server.port)


def test_edits_spare_those_who_began_but_a_stimulus_may_not_change(make_study, start_server):
    make_study(TEXTURE)
    server = start_server("study", "serve", "study")
    person = joined(server)
    before = person.get("state").json()
    server.kill()
    toml = Path("study/study.toml")
    toml.write_text("seed = 9\n" + toml.read_text().replace("100", "1"))
    server.start()
    assert person.get("state").json() == before
    assert len(joined(server).get("state").json()["steps"]) == 4
    server.kill()
    tx.write("study/stimuli/secret1.png", tx.read("study/stimuli/secret2.png"))
    with pytest.raises(tx.TexturistError, match="stimuli/secret1 has changed"):
        RunningStudy("study")
    sqlite3.connect("study/responses.db").execute("PRAGMA user_version = 2").connection.close()
    with pytest.raises(tx.TexturistError, match="newer texturist"):
        tx.export_study("study")


def test_a_response_that_cannot_be_saved_is_not_acknowledged(make_study, start_server):
    make_study(TEXTURE)
    person = joined(start_server("study", "serve", "study"))
    database = sqlite3.connect("study/responses.db", isolation_level=None)
    database.execute(
        "CREATE TRIGGER t BEFORE INSERT ON responses BEGIN SELECT RAISE(FAIL, 'full'); END"
    )
    assert answer(person, 1, ratings=[1]).status_code == 503
    database.execute("DROP TRIGGER t").connection.close()
    assert answer(person, 1, ratings=[0]).status_code == 204
    assert [row["rating"] for row in study_tables("study")["ratings"]] == [0]


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_the_one_file_holds_everything_however_the_server_ends(make_study, start_server, ending):
    make_study(TEXTURE)
    server = start_server("study", "serve", "study")
    answer(joined(server), 1, ratings=[1])
    tx.back_up_study("study", "while/responses.db")
    answer(joined(server), 1, ratings=[0])
    getattr(server.process, ending)(), server.process.wait()
    Path("after").mkdir(), shutil.copy("study/responses.db", "after")
    assert [row["rating"] for row in study_tables("while")["ratings"]] == [1]
    assert [row["rating"] for row in study_tables("after")["ratings"]] == [1, 0]
    with pytest.raises(tx.TexturistError, match="is an input"):
        tx.back_up_study("study", "study/responses.db")


def test_only_the_owner_frees_a_code_or_takes_a_copy(make_study, start_server):
    make_study("codes = true\n" + TEXTURE)
    server = start_server("study", "serve", "study")
    person, owner = joined(server, code="A"), client(server, server.links["owner"].split("#")[1])
    for path in ("progress", "results/responses.db", "results/report.html"):
        assert person.get(f"{server.address}/{path}").status_code == 401
    statuses = [
        who.post(f"{server.address}/releases", json={"number": n, "resume": True}).status_code
        for who, n in ((person, 1), (owner, 2), (owner, 1))
    ]
    assert statuses == [401, 400, 204]
    assert person.get("state").status_code == 401
    assert joined(server, code="a").get("state").json()["done"] == 1


def test_a_stored_plan_without_a_display_takes_the_one_it_next_meets(make_study, start_server):
    make_study(TEXTURE)
    server = start_server("study", "serve", "study")
    person = joined(server)
    server.kill()
    with closing(sqlite3.connect("study/responses.db")) as database, database:
        database.execute("UPDATE participants SET plan = json_remove(plan, '$.display')")
    assert study_tables("study")["participants"][0]["grey"] is None
    server.start(), server.kill()
    with Path("study/study.toml").open("a") as toml:
        toml.write("[display]\ngrey = 9\n")
    server.start()
    assert person.get("state").json()["display"]["grey"] == 128


def test_an_export_removes_only_its_own_table_of_a_dropped_pilot(make_study, start_server):
    make_study(TEXTURE)
    server = start_server("study", "serve", "study")
    answer(joined(server), 1, ratings=[1])
    tx.export_study("study"), tx.export_study("study", "annotated")
    with Path("annotated/ratings.csv").open("a") as table:
        table.write("a remark\n")
    Path("study/results/groups.csv").write_text("the user's own\n")
    server.kill()
    for path in Path("study").glob("responses.db*"):
        path.unlink()
    server.start(), joined(server)
    tx.export_study("study"), tx.export_study("study", "annotated")
    assert {p.name for p in Path("study/results").glob("*.csv")} == {
        "participants.csv",
        "groups.csv",
    }
    assert Path("annotated/ratings.csv").read_text().endswith("a remark\n")


def test_files_put_in_by_hand_are_served_without_metadata(make_study, start_server, write_video):
    make_study(TEXTURE, 1)
    tags = PngInfo()
    tags.add_text("Author", "PRIVATE")
    Image.new("L", (8, 8), 7).save("study/stimuli/tagged.png", pnginfo=tags, exif=b"PRIVATE")
    write_video(film := Path("study/stimuli/film.mp4"), "mp4v")
    with pytest.raises(tx.TexturistError, match=r"film\.mp4 has a codec"):
        tx.serve_study("study", port=0)
    write_video(film, "vp09")
    film.write_bytes(film.read_bytes() + b"\0\0\0\x0fuuidPRIVATE")
    person = joined(start_server("study", "serve", "study"))
    names = {step["show"][0] for step in person.get("state").json()["steps"]}
    files = [person.get(f"stimuli/{name}").raise_for_status().content for name in names]
    assert len(files) == 3
    assert not any(b"PRIVATE" in file for file in files)
    assert b"PRIVATE" in film.read_bytes()
