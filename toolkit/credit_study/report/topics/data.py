"""The file: where it came from, what is in it, and what was done about its oddities."""

from itertools import groupby

from credit_study.report import tables
from credit_study.report.topics import NOTHING, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.config import INPUT_ROLES
from credit_study.study.formats import listing, number

__getattr__ = passages("data")
SECTIONS = ("target", *INPUT_ROLES, "audit", "benchmark", "other")


def dictionary(study: Study) -> Table:
    """A set of like columns takes one line."""
    config, gaps = study.config, study.results.data.gaps
    constant = config.with_role("constant")
    words = phrases(study, "data.dictionary", constant=len(constant))
    omitted = {*constant, *(leak.column for leak in study.results.leaks)}
    home = {member: name for name, members in reversed(config.sets.items()) for member in members}

    def section(name: str) -> str:
        role = "benchmark" if name == config.benchmark else config.columns[name].role
        return role if role in SECTIONS else "other"

    rows = [
        {"section": "target", "column": config.data.target, "meaning": "", "values": words("bad")}
    ]
    names = [name for name in config.columns if name not in omitted]
    for (_, role), run in groupby(names, lambda name: (home.get(name, name), section(name))):
        first, *rest = run
        column = config.columns[first]
        values = [f"{code}\u00a0=\u00a0{text}" for code, text in column.codes.items()]
        if len(values) > 5:
            values[2:-1] = ["…"]
        if role == "other":
            values.append(words(f"other.{column.role}"))
            values += [words("derived")] if first in study.results.inputs else []
        elif blank := sum(gaps.get(name, 0) for name in (first, *rest)):
            values.append(words("gaps", rows=blank))
        name, meaning = first, config.heading(first) if column.label else ""
        if rest:
            name = f"{first} … {rest[-1]}"
            meaning = meaning and words("run", first=meaning, last=config.label(rest[-1]))
        held = "; ".join(values)
        rows.append({"section": role, "column": name, "meaning": meaning, "values": held})
    rows.sort(key=lambda row: SECTIONS.index(row["section"]))
    rows = [row | {"section": words(f"roles.{row['section']}")} for row in rows]
    unlabelled = not any(row["meaning"] for row in rows)
    return Table(words, "study.profile.checks", rows, halves=unlabelled)


def odd_codes(study: Study) -> Table | Text:
    words, rows = phrases(study, "data.odd_codes"), []
    for name, run in groupby(study.results.data.odd_codes, lambda entry: entry.column):
        entries = list(run)
        codes = [(entry.code or words("rare")).replace("-", "−") for entry in entries]
        row = {"column": study.config.heading(name), "codes": ", ".join(codes)}
        row["rows"] = " / ".join(number(entry.rows) for entry in entries)
        row["done"] = listing(dict.fromkeys(words("done", entry=entry) for entry in entries))
        rows.append(row)
    return Table(words, "analysis.columns.odd_codes", rows) if rows else NOTHING


def special_codes(study: Study) -> Table | Text:
    words, heading = phrases(study, "data.special_codes"), study.config.heading
    rows = [
        {"column": heading(one.column), "code": (one.code or words("rare")).replace("-", "−")}
        | tables.pick(one, ("rows", "bad_rate"))
        for one in study.results.exploration.special_codes
    ]
    formats = {"bad_rate": tables.PERCENT}
    return Table(words, "study.profile.exploration", rows, formats) if rows else NOTHING


def leaks(study: Study) -> Table | Text:
    words, heading = phrases(study, "data.leaks"), study.config.heading
    rows = [
        {"column": heading(one.column), "evidence": words(f"signs.{one.sign}", leak=one)}
        for one in study.results.leaks
    ]
    return Table(words, "", rows) if rows else NOTHING


def vintages(study: Study) -> Table | Text:
    words = phrases(study, "data.vintages")
    rows = [
        {"period": say(study, "data.months", span=(one.first, one.last))}
        | tables.pick(one, ("rows", "bad_rate", "open_share"))
        | {"used": words("left_out") if one.left_out else ""}
        for one in study.results.data.vintages
    ]
    formats = {"bad_rate": tables.TENTHS, "open_share": tables.TENTHS}
    return Table(words, "", rows, formats, bars="rows") if rows else NOTHING
