#!/usr/bin/env python3
"""Writes src/base/locale/cldr.json from the CLDR data in Babel. Needs: pip install babel

Usage: scripts/locales.py [LANGUAGE]...
It renews the languages that the file has, and adds those that are named.
"""

import json
import re
import sys
from importlib.resources import files
from pathlib import Path

from babel import Locale, dates, localedata, numbers, units

OUT = Path(__file__).resolve().parent.parent / "src/base/locale"
# These get plain.json.
PLAIN = {"en", "en_001"}
CHRONO = {
    "y": "%Y", "M": "%-m", "MM": "%m", "MMM": "%b", "MMMM": "%B", "d": "%-d", "dd": "%d",
    "E": "%a", "EEE": "%a", "ccc": "%a", "a": "%p",
    "h": "%-I", "hh": "%I", "H": "%-H", "HH": "%H", "mm": "%M", "ss": "%S",
}
UNITS = {
    "celsius": "temperature-celsius",
    "fahrenheit": "temperature-fahrenheit",
    "kilometres_per_hour": "speed-kilometer-per-hour",
    "miles_per_hour": "speed-mile-per-hour",
}
# One character outside GSM-7 more than doubles the price of an SMS.
TYPOGRAPHY = str.maketrans("\u00a0\u202f\u2009\u2019", "   '", "°\u200e\u200f\u061c")
# So an abbreviation gives up such an accent. Whole words keep theirs, unless they have a second spelling.
SPELLINGS = {"sáb": "sab", "sáb.": "sab.", "août": "aout"}


def chrono(pattern):
    return "".join(
        value.replace("%", "%%") if kind == "chars" else CHRONO[value[0] * value[1]]
        for kind, value in dates.tokenize_pattern(str(pattern))
    )


def names(table):
    return [SPELLINGS.get(table[key], table[key]) for key in sorted(table)]


def around_number(pattern):
    return f"{pattern.prefix[0]}#{pattern.suffix[0]}"


def formats(locale):
    day, day_with_year, date, day_and_month = (
        chrono(locale.datetime_skeletons[it]) for it in ("MMMEd", "yMMMEd", "yMMMd", "MMMMd")
    )
    time, exact_time = (chrono(locale.time_formats[it]) for it in ("short", "medium"))
    joined = str(locale.datetime_formats["medium"]).replace("'", "")
    weekdays, months = locale.days["format"], locale.months["format"]
    # Portugal's "abbreviated" weekdays are whole words.
    is_whole = weekdays["abbreviated"][5] == weekdays["wide"][5]
    halves = dates.get_period_names("abbreviated", "format", locale)
    dollar = numbers.get_currency_symbol("USD", locale)
    dollars = around_number(locale.currency_formats["standard"]).replace("¤", dollar)
    return {
        "moment": joined.format(time, day),
        "moment_with_year": joined.format(time, day_with_year),
        "day": day,
        "day_with_year": day_with_year,
        "date": date,
        "day_and_month": day_and_month,
        "time": time,
        "exact_time": exact_time,
        "weekdays": names(weekdays["wide"]),
        "short_weekdays": names(weekdays["short" if is_whole else "abbreviated"]),
        "months": names(months["wide"]),
        "short_months": names(months["abbreviated"]),
        "halves_of_day": [halves["am"], halves["pm"]],
        "decimal_mark": numbers.get_decimal_symbol(locale),
        "group_mark": numbers.get_group_symbol(locale),
        "group_sizes": locale.decimal_formats[None].grouping,
        # CLDR parts a symbol's letters from the digits.
        "dollars": re.sub(r"(?<=[A-Z])#", " #", dollars),
        "percent": around_number(locale.percent_formats[None]),
        **{
            name: units.format_unit(25, unit, "short", locale=locale).replace("25", "#")
            for name, unit in UNITS.items()
        },
    }


def main():
    table = OUT / "cldr.json"
    known = json.loads(table.read_text("utf-8")) if table.exists() else []
    languages = {tag.split("-")[0] for entry in known for tag in entry["locales"]}
    languages.update(Locale.parse(it).language for it in sys.argv[1:])

    alike = {}
    for name in sorted(set(localedata.locale_identifiers()) - PLAIN):
        match = re.fullmatch(r"([a-z]+)(_[A-Z]{2}|_\d{3})?", name)
        if match and match[1] in languages:
            entry = json.dumps(formats(Locale.parse(name)), ensure_ascii=False).translate(TYPOGRAPHY)
            alike.setdefault(entry, []).append(name.replace("_", "-"))

    lines = (
        json.dumps({"locales": tags, **json.loads(entry)}, ensure_ascii=False, separators=(",", ":"))
        for entry, tags in alike.items()
    )
    table.write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8")
    (OUT / "LICENSE.unicode").write_bytes((files("babel") / "locale-data/LICENSE.unicode").read_bytes())


main()
