"""The layouts in which PsychoPy, jsPsych and our own studies save their trials.

Each program's layout says which columns hold answers and which are the program's own records. The
remaining columns are the experimenter's.
"""

import html
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from texturist.core.cells import parsed
from texturist.core.table_files import cell_text
from texturist.psychometrics.names import MEDIA_ENDING, is_media

STUDY = "texturist"

_MOST_SHOWN = 4  # the most images that one question can be about

_LOOP_COUNTER = re.compile(r"(?:(.+)\.)?this ?(?:Rep ?N|Trial ?N|N|Index)", re.IGNORECASE)
_PSYCHOPY_ANSWER = re.compile(r"(.+)\.(?:response|keys|text)", re.IGNORECASE)
_PSYCHOPY_RECORDS = {"expName", "expVersion", "expStart", "psychopyVersion", "frameRate", "OS"}
_PSYCHOPY_RECORDS |= {"notes", "piloting"}

_JSPSYCH_ANSWERS = ("response", "responses", "button_pressed", "key_press")
_JSPSYCH_MARKS = {"time_elapsed", "internal_node_id", "plugin_version"}
_JSPSYCH_RECORDS = _JSPSYCH_MARKS | {*_JSPSYCH_ANSWERS[1:], "trial_index", "question_order"}
_JSPSYCH_RECORDS |= {"slider_start", "start", "correct"}
_SPELLINGS = {
    name.lower().replace("_", ""): name
    for name in (*_PSYCHOPY_RECORDS, *_JSPSYCH_RECORDS, "trial_type", "stimulus", "response")
}
_MEDIA_IN_MARKUP = re.compile(
    rf"""[("'=]\s*([^"'<>=]+?{MEDIA_ENDING})(?=[?)"'\s>])""", re.IGNORECASE
)


@dataclass(eq=False)
class Layout:
    """A table's cells, and what is known of its columns before any is guessed."""

    frame: pd.DataFrame
    """Text, indexed by file and line."""
    program: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    """The columns that hold answers, each with the name of its scale."""
    records: set[str] = field(default_factory=set)
    """The columns of the program's own records, such as counters and clocks."""
    part: str = ""
    """The column that tells the parts of the experiment apart."""
    notes: list[str] = field(default_factory=list)


def program_of(headers: Iterable[str]) -> str:
    """The program that writes these headers, or nothing."""
    names = set(map(_as_written, headers))
    if "psychopyVersion" in names or any(map(_LOOP_COUNTER.fullmatch, names)):
        return "PsychoPy"
    if names & set(_JSPSYCH_ANSWERS) and (
        names & _JSPSYCH_MARKS or names >= {"trial_type", "trial_index"}
    ):
        return "jsPsych"
    return STUDY if names >= {"participant", "stimulus", "scale", "shown_whole"} else ""


def layout_of(frame: pd.DataFrame) -> Layout:
    program, written = program_of(frame.columns), frame.rename(columns=_as_written)
    if not written.columns.is_unique:
        written = frame
    # With most of its columns removed, jsPsych's table is still known by its answers in JSON.
    answers = [written[header] for header in _JSPSYCH_ANSWERS if header in written]
    if not program and any(own.str.startswith('{"').any() for own in answers):
        program = "jsPsych"
    readers = {"PsychoPy": _psychopy, "jsPsych": _jspsych, STUDY: _study}
    return readers[program](written) if program else Layout(frame)


def _as_written(header: str) -> str:
    """A program's own spelling of a header that has been tidied, such as "Time elapsed"."""
    return _SPELLINGS.get(re.sub(r"[ _]", "", header.lower()), header)


def _study(frame: pd.DataFrame) -> Layout:
    """Read a study's export. Only columns that were added after its own can be conditions."""
    roles = {"participant", "stimulus", "scale", "rating", "practice", "milliseconds"}
    last = np.flatnonzero(frame.columns.isin(["shown_whole", "received", "highest"]))[-1]
    return Layout(frame, STUDY, records=set(frame.columns[: last + 1]) - roles)


def _psychopy(frame: pd.DataFrame) -> Layout:
    """A row is a pass of a loop. Components and loops write columns named `owner.attribute`."""
    counters = {h: found[1] for h in frame if (found := _LOOP_COUNTER.fullmatch(h))}
    loops = {loop: header for header, loop in counters.items() if loop}
    # Some versions write each answer twice, once under the name of its loop.
    copies = [h for h in frame if h.partition(".")[0] in loops and h.partition(".")[2] in frame]
    answers = {
        header: found[1]
        for header in frame
        if header not in copies and (found := _PSYCHOPY_ANSWER.fullmatch(header))
    }
    records = {h for h in frame if "." in h or h in counters} | _PSYCHOPY_RECORDS
    # A key may be saved as ['3'], or as num_3 from the numeric keypad.
    pressed = {
        h: frame[h].str.replace(r"^\[?'?(?:num_)?([\w.-]*)'?\]?$", r"\1", regex=True)
        for h in answers
    }
    frame = frame.assign(**pressed)
    for header, form in answers.items():  # a form has a row for each question
        if f"{form}.itemText" in frame and "[" not in header and "scale" not in frame:
            frame["scale"] = frame[f"{form}.itemText"]
    if not loops or "loop" in frame:
        return Layout(frame, "PsychoPy", answers, records)
    running = zip(*(np.where(frame[h] != "", loop, "") for loop, h in loops.items()), strict=True)
    frame["loop"] = ["/".join(filter(None, names)) for names in running]
    return Layout(frame, "PsychoPy", answers, records, "loop")


def _jspsych(frame: pd.DataFrame) -> Layout:
    """A row is a screen of any kind. Its answer is one value, or a survey's JSON object."""
    given = _jspsych_responses(frame)
    is_survey = given.str.startswith("{").to_numpy(bool)
    surveys = pd.json_normalize(list(map(_questions_in, given[is_survey])))
    surveys = surveys.set_axis(frame.index[is_survey]).map(cell_text, na_action="ignore")
    answers = {"response": "response"} | {f"response.{name}": name for name in surveys}
    surveys = surveys.add_prefix("response.").astype(object).reindex(frame.index).fillna("")
    frame = frame.assign(response=given.mask(is_survey, ""), **surveys)
    layout = Layout(frame, "jsPsych", answers, _JSPSYCH_RECORDS, "trial_type")
    answered = np.any([~np.isnan(parsed(frame[h].to_numpy())[0]) for h in answers], axis=0)
    if "stimulus" in frame:
        _find_shown(layout, answered)
    return layout


def _jspsych_responses(frame: pd.DataFrame) -> "pd.Series[str]":
    """Version 6 has a column for each kind of answer, and saves a key as its code."""
    given = pd.Series("", frame.index, object)
    digits = {str(zero + digit): str(digit) for zero in (48, 96) for digit in range(10)}
    for header in _JSPSYCH_ANSWERS:
        if header in frame:
            own = frame[header].map(digits).fillna("") if header == "key_press" else frame[header]
            given = given.mask(given == "", own.replace('"', ""))
    return given


def _questions_in(cell: str) -> dict[str, object]:
    try:
        return dict(json.loads(cell))
    except (ValueError, RecursionError):
        return {"unreadable": cell}


def _find_shown(layout: Layout, answered: np.ndarray) -> None:
    """Split `stimulus`, which may be HTML or a JSON list, into the files shown and the words."""
    frame = layout.frame
    files = [_files_in(cell) for cell in frame["stimulus"]]
    words = frame["stimulus"].str.replace(r"<[^>]*>", " ", regex=True).map(html.unescape)
    frame["stimulus"] = words = words.str.split().str.join(" ")
    if not any(files):
        return
    is_file = frame["stimulus"].map(is_media) | words.str.startswith("[")
    frame["stimulus_text"] = words.mask(is_file, "")
    experimenters = frame[answered].drop(columns=["stimulus", "stimulus_text"])
    named = any(
        is_media(cell) for header in experimenters for cell in experimenters[header].unique()
    )
    if not named and not any(own for own, counts in zip(files, answered, strict=True) if counts):
        files = _shown_before(layout, files, answered)
    frame["stimulus"] = [own[0] if own else "" for own in files]
    for place in range(1, min(_MOST_SHOWN, max(map(len, files)))):
        frame[f"stimulus_{place + 1}"] = [own[place] if own[place:] else "" for own in files]


def _files_in(cell: str) -> list[str]:
    if "<" in cell or cell.startswith("["):
        return _MEDIA_IN_MARKUP.findall(cell)
    return [cell] if is_media(cell.partition("?")[0]) else []


def _shown_before(layout: Layout, files: list[list[str]], answered: np.ndarray) -> list[list[str]]:
    """Attach to each answer the files that were shown on the screens before it.

    A rare question, such as the participant's age at the end, is not about any file.
    """
    frame = layout.frame
    asked = (frame[list(layout.answers)] != "").assign(text=frame["stimulus_text"])[answered]
    times = asked.groupby(list(asked.columns))["text"].transform("size")
    is_usual = (_MOST_SHOWN * times > sum(map(bool, files))).reindex(frame.index, fill_value=False)
    carried: list[list[str]] = []
    shown: list[str] = []
    source, was_answered = None, False
    for (file, _), own, is_answer, usual in zip(
        frame.index, files, answered, is_usual, strict=True
    ):
        if file != source or (own and was_answered):
            source, shown, was_answered = file, [], False
        shown, was_answered = shown + own, was_answered or is_answer
        carried.append(shown if usual else [])
    if not any(carried):
        return files
    layout.notes.append("Each answer is taken to be about the image that was shown before it.")
    return carried
