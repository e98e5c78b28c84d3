#!/usr/bin/env python3
"""Measures the time grammar and the shortcuts on public data, through `textaide when`.

    scripts/measure-times.py TEXTAIDE times DIRECTORY    Recognizers-Text, Specs/DateTime/English
    scripts/measure-times.py TEXTAIDE texts FILE         SLURP as TSV: intent, sentence, annotation
    scripts/measure-times.py TEXTAIDE lists FILE         the same file, for the list shortcuts

Every case that is refused or differs from its label is printed. It exits 1 on a wrong result.
"""

import csv
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

TEXTAIDE = None


def when(phrase, now, *options):
    """Returns the reading and the times, or None for a refusal."""
    command = [TEXTAIDE, "when", "--now", now, *options, "--", phrase]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{phrase!r}: {done.stderr}")
    times = [datetime.fromisoformat(line[:19]) for line in done.stdout.split()]
    return (done.stderr.splitlines()[0], times) if done.returncode == 0 else None


def cases(path):
    """Each labelled phrase, read in a US zone that keeps one offset, as the labels have none."""
    for case in json.loads(path.read_text(encoding="utf-8-sig")):
        now = case["Context"]["ReferenceDateTime"][:19]
        for result in case["Results"]:
            read = when(result["Text"], f"{now}-07:00", "--zone", "America/Phoenix")
            yield result["Text"], datetime.fromisoformat(now), result["Value"], read and read[1]


def judge_moment(phrase, now, value, times):
    label = datetime.fromisoformat(value["FutureResolution"]["dateTime"])
    if label <= now:
        return "past, WRONGLY accepted" if times else "past, refused"
    if not times:
        return "future, refused"
    if times == [label]:
        return "future, as labelled"
    # Textaide's own rule: before 04:00, "tomorrow" is the day that is about to start.
    if "tomorrow" in phrase and now.hour < 4 and times == [label - timedelta(days=1)]:
        return "future, by the small-hours rule"
    return "future, WRONG"


def fits(timex, times):
    """Whether a repeat's first times have the period, day and hour that its label gives."""
    gaps = {(b - a).days for a, b in zip(times, times[1:])}
    if period := re.fullmatch(r"P(\d+)([DWMY])", timex):
        count = int(period[1])
        least, most = {"D": (1, 1), "W": (7, 7), "M": (28, 31), "Y": (365, 366)}[period[2]]
        return bool(gaps) and all(count * least <= gap <= count * most for gap in gaps)
    day, _, hour = timex.partition("T")
    shown = {"XXXX-%m-%d", "XXXX-WXX-%u"} if day else {""}
    on_day = all(any(time.strftime(form) == day for form in shown) for time in times)
    hours = range(5, 12) if hour == "MO" else [int(hour)] if hour else range(24)
    return bool(gaps) and on_day and all(time.hour in hours for time in times) and (day or gaps == {1})


def judge_repeat(_phrase, _now, value, times):
    if not times:
        return "repeat, refused"
    return "repeat, as labelled" if fits(value["Timex"], times) else "repeat, WRONG"


def measure_times(directory):
    for name, judge in [("DateTimeParser", judge_moment), ("SetParser", judge_repeat)]:
        for phrase, now, value, times in cases(Path(directory, f"{name}.json")):
            verdict = judge(phrase, now, value, times)
            if "labelled" not in verdict and verdict != "past, refused":
                print(f"{verdict}: {phrase!r} at {now}: {times and times[0]}")
            yield verdict


TIME_SLOT = r"\[(?:date|time|timeofday|general_frequency) : [^]]*\]"
# What is left of a request without these words and its time is its subject.
FRAME = set(
    "a an and about at for hey i in item make me need next of olly on please remind reminder "
    "set that the this to".split()
)


def is_complete_request(row):
    rest = re.sub(TIME_SLOT, " ", row["annotation"])
    asks = "remind" in row["sentence"] and is_setting(row) and "reminded of" not in row["sentence"]
    return asks and rest != row["annotation"] and bool(set(rest.split()) - FRAME)


def is_setting(row):
    return row["intent"].endswith(("set", "createoradd"))


Row = dict[str, str]
# How `textaide when --text` begins its reading of a reminder, and of a request about a list.
REMINDER_READING = r"(Remind|Passed|List|Done|Snooze|Delete|Pause|Resume|Skip|Change\(|Undo|Remember)"
LIST_READING = r"(Add|Mark|Change|Share) \{ list|Show\("


def readings(path: str) -> Iterator[tuple[Row, tuple[str, list[datetime]] | None]]:
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        yield row, when(row["sentence"], "2027-03-08T10:00:00-05:00", "--zone", "America/New_York", "--text")


def measure_texts(path):
    """The labels say whether a shortcut may act. Its subject and time are printed, to be read."""
    for row, read in readings(path):
        read = read if read and re.match(REMINDER_READING, read[0]) else None
        yield "texts"
        if is_complete_request(row):
            yield f"complete reminder requests, {'by shortcut' if read else 'to the model'}"
        if read:
            shortcut, times = read
            fair = {
                "Remind": is_setting(row),
                "Passed": is_setting(row),
                "List": row["intent"].endswith("query") and "reminder" in row["sentence"],
            }.get(re.match(r"\w+", shortcut)[0], False)
            print(f"{row['intent']}: {row['sentence']}\n    {shortcut} {' '.join(map(str, times[:2]))}")
            yield "taken by a shortcut, as labelled" if fair else "taken by a shortcut WRONGLY"


def is_complete_list_request(row: Row) -> bool:
    """Whether it names a list and an item, or asks to see a named list. Items have no label."""
    name = re.search(r"\[list_name : [^]]*\]", row["annotation"])
    if not name or not row["intent"].startswith("lists_") or re.search(r"play ?list", row["sentence"]):
        return False
    if row["intent"] == "lists_query":
        return True
    before = row["annotation"][: name.start()]
    item = re.search(r"\b(?:add|put|include|remove|delete|erase|take|cancel) (.+?) (?:to|on|in|from|off)\b", before)
    return item is not None and not re.search(r"\b(?:this|that|it|items?|something|list)\b", item[1])


def measure_lists(path: str) -> Iterator[str]:
    """A reading counts only if it holds whatever lists the person has. The others are printed too."""
    for row, read in readings(path):
        reading = read[0] if read and re.match(LIST_READING, read[0]) else ""
        is_sure = "Surely" in reading or reading == "Show(None)"
        yield "texts"
        if is_complete_list_request(row):
            yield f"complete list requests, {'by shortcut' if is_sure else 'to the model'}"
        if reading or is_complete_list_request(row):
            print(f"{row['intent']}: {row['sentence']}\n    {reading or 'no shortcut'}")
        if is_sure:
            adds = reading.startswith("Add") or "Create" in reading
            intent = "query" if reading.startswith("Show") else "createoradd" if adds else "remove"
            if row["intent"] in (intent, f"lists_{intent}"):
                yield "taken by a shortcut, as labelled"
            elif row["intent"].startswith("lists_"):
                yield "taken by a shortcut, labelled as another kind of list request"
            else:
                yield "taken by a shortcut WRONGLY"
        elif reading:
            yield "taken only if the person has that very list or item, or only one list"


MEASURES = {"times": measure_times, "texts": measure_texts, "lists": measure_lists}

if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[2] not in MEASURES:
        sys.exit(__doc__)
    _, TEXTAIDE, kind, source = sys.argv
    counts = Counter(MEASURES[kind](source))
    print()
    for verdict, count in sorted(counts.items()):
        print(f"{count:5} {verdict}")
    sys.exit(any("WRONG" in verdict for verdict in counts))
