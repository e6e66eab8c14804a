"""The query, in steps: cells, values, derived inputs, points, total, score and decision."""

import ast
import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import sqlglot

from credit_study.analysis.labels import NONE_CODE, normalize_label
from credit_study.analysis.models.table import list_bands
from credit_study.analysis.models.terms import MISSING_ROW, OTHER_ROW, Additive, Term
from credit_study.intake.numbers import FRACTION
from credit_study.operate.approved import NO_ACTION, Scorer
from credit_study.operate.sql import cells
from credit_study.operate.sql.formulas import Formulas
from credit_study.operate.sql.steps import Steps, among, case, literal, quoted
from credit_study.study import expressions, ties
from credit_study.study.decision import FLAT
from credit_study.study.messages import StudyError, suggestion

HEADER = """\
-- The model {fingerprint}, written by credit-study. It reads the table `clients`, which has the
-- columns of the study's file: amounts as numbers, labels as text and dates as dates.{units}
-- A row with a cell that cannot be judged gets NULL. Such a number is marked as {mark}.
"""
# Oracle takes '' for NULL, T-SQL loses labels outside its code page, and the rest are not SQL.
REFUSED = ("oracle", "tsql", "fabric", "dax", "prql", "solr", "tableau")
Named = dict[str, str]
Stakes = tuple[str, str]


def query(scorer: Scorer, dialect: str | None = None) -> str:
    """Without a dialect, it runs in both SQLite and DuckDB."""
    model, steps = scorer.model, Steps(dialect or "")
    if not isinstance(model, Additive):
        raise StudyError(
            "Only an additive model (logistic, spline or scorecard) can be written as SQL, and "
            "this champion is not one. Export it as .json, or name another champion in study.yml."
        )
    dialects = [one.value for one in sqlglot.Dialects if one.value not in ("", *REFUSED)]
    if dialect and dialect not in dialects:
        fix = "Score there from .json." if dialect in REFUSED else suggestion(dialect, dialects)
        raise StudyError(f"--dialect cannot be '{dialect}'. {fix}")

    if not (id_column := scorer.config.data.id):
        raise StudyError(
            "A query needs an id, since a table's rows have no order by which to match its "
            "answers. Add an id column to the book, set data.id in study.yml and analyse again."
        )
    ids = steps.add("cells", "id", _column(scorer, id_column))
    columns = {name: _read(steps, scorer, name) for name in scorer.decision_columns}
    kinds = {name: scorer.approved.readings[name].kind for name in columns}
    unjudged = " OR ".join(
        f"{value} IS NULL" if kinds[name] == "text" else f"ABS({value}) >= {cells.UNJUDGED}"
        for name, value in columns.items()
    )

    dates = [name for name in columns if kinds[name] in ("date", "year")]
    nones = {term.column: [NONE_CODE] for term in model.terms if NONE_CODE in term.levels}
    facts = Formulas(steps, columns, dates, scorer.config, nones, {})
    view = replace(facts, codes=nones | dict(scorer.approved.codes))
    features = scorer.config.features
    lookups = []
    for term in model.terms:
        value = columns.get(term.column) or view.write(features[term.column].value, term.column)
        lookups.append(_lookup(term, value, is_text=kinds.get(term.column) == "text"))
    stakes = _stakes(scorer, facts) if scorer.approved.policy.kind == "own" else None

    answers = _score(steps, model, lookups, unjudged)
    if scorer.approved.policy.kind != "illustration":
        answers["decision"] = _decision(steps, scorer, answers, stakes, ids)
    score, edges = answers["score"], scorer.approved.rating_edges
    rated = [(f"{score} <= {literal(edge)}", str(band)) for band, edge in enumerate([*edges, 1], 1)]
    heading = quoted(scorer.id_heading)
    return _header(scorer, nones) + steps.text({heading: ids, **answers, "band": case(rated)})


def _header(scorer: Scorer, nones: Iterable[str]) -> str:
    """With a line for each unit. JSON keeps a name on its line of the comment."""
    meant = {FRACTION: "13.5% is the number 0.135", "%": "13.5% is the number 13.5"}
    units = {name: scorer.approved.readings[name].unit for name in scorer.decision_columns}
    notes = [(name, meant.get(u) or f"in {json.dumps(u)}") for name, u in units.items() if u]
    notes += [(name, f"the word None is the number {literal(NONE_CODE)}") for name in nones]
    lines = "".join(f"\n--   {json.dumps(name)}: {note}" for name, note in notes)
    return HEADER.format(fingerprint=scorer.approved.fingerprint, units=lines, mark=cells.UNJUDGED)


def _column(scorer: Scorer, name: str) -> str:
    """With its table, or SQLite would take the name of a missing column for text."""
    in_file = {new: old for old, new in reversed(scorer.config.data.rename.items())}
    return f"clients.{quoted(in_file.get(name, name))}"


def _read(steps: Steps, scorer: Scorer, name: str) -> str:
    """A column after its gaps and recodes."""
    config, cell, dialect = scorer.config, _column(scorer, name), steps.dialect
    kind = scorer.approved.readings[name].kind
    recode, gaps = config.columns[name].recode, config.data.gaps
    if kind == "number":
        value = steps.add("cells", name, cells.number(cell, dialect))
        return steps.add("values", f"{name}_recoded", cells.recoded(value, recode, gaps))
    value = steps.add("cells", f"{name}_text", cells.folded(cell, dialect))
    if kind != "text":
        return steps.add("values", name, cells.month(value, gaps, dialect))
    if "" in map(normalize_label, recode.values()):
        raise StudyError(f"SQL cannot tell a blank from the empty label in {name}.recode. Name it.")

    sources = [feature.value for feature in config.features.values()]
    sources += [config.costs.miss, config.costs.false_alarm] if config.costs else []
    sources += [exposure.source for exposure in scorer.approved.policy.exposures]
    trees = [expressions.parse(source) for source in sources if name in config.behind(source)]
    named = [node.value for tree in trees for node in ast.walk(tree) if type(node) is ast.Constant]
    named += [level for term in scorer.model.terms if term.column == name for level in term.levels]
    named += scorer.approved.seen[name].common if name in scorer.approved.seen else ()
    labels = [label for label in [*named, *recode.values()] if isinstance(label, str)]
    meant = {normalize_label(old): new for old, new in recode.items()} | dict.fromkeys(
        map(normalize_label, gaps), ""
    )
    meanings = {
        typed: meant.get(normalize_label(typed), typed) for typed in [*labels, *recode, *gaps]
    }
    if trees or any(map(cells.is_code, meanings)):
        value = steps.add("codes", f"{name}_code", cells.as_code(value, dialect))
    return steps.add("values", name, cells.label(value, meanings, dialect))


def _stakes(scorer: Scorer, facts: Formulas) -> Stakes:
    """A miss and a false alarm. Each is NULL where `score` would stop at a negative price."""
    costs, exposures = scorer.config.costs, scorer.approved.policy.exposures
    assert costs, "a row has its own break-even only in a study with costs"

    def price(source: str, title: str) -> str:
        value = replace(facts, constants=costs.assume).write(source, title)
        return facts.steps.derive(f"{title}_checked", case([(f"{value} >= 0", value)]))

    miss, false_alarm = price(costs.miss, "miss"), price(costs.false_alarm, "false_alarm")
    if exposures == (FLAT,):
        return miss, false_alarm
    misses, alarms = [], []
    for one in exposures:
        owed, share = price(one.source, "exposure"), literal(one.alarm_share)
        misses.append(f"{owed} / {literal(one.mean_bad)}")
        alarms.append(f"1 - {share} + {share} * {owed} / {literal(one.mean_good)}")
    miss += f" * ({' + '.join(misses)}) / {len(exposures)}"
    return miss, f"{false_alarm} * ({' + '.join(alarms)}) / {len(exposures)}"


def _score(steps: Steps, model: Additive, lookups: list[str], unjudged: str) -> Named:
    unit = "points" if model.is_card else "log_odds"
    titles = [f"{name}_{unit}" for name in model.columns]
    parts = [steps.add("inputs", *pair) for pair in zip(titles, lookups, strict=True)]
    parts += [] if model.is_card else [literal(model.base)]
    total = steps.add("total", unit, case([(unjudged, "NULL")], " + ".join(parts)))
    if not model.is_card:
        ends = [(f"{total} < -700", "0"), (f"{total} > 700", "1")]
        return {"score": steps.add("score", "score", case(ends, f"1 / (1 + EXP(-{total}))"))}
    at_zero = model.base + sum(
        term.table[0] + model.log_odds_per_point * term.points[0] for term in model.terms
    )
    score = f"1 / (1 + EXP({total} * {literal(model.log_odds_per_point)} - {literal(at_zero)}))"
    return {"score": steps.add("score", "score", score), "points": total}


def _lookup(term: Term, value: str, *, is_text: bool) -> str:
    """One input's points or log-odds, as `Term` finds them."""
    table = [literal(entry) for entry in term.points or term.table]
    listed = {row: (level,) for row, level in enumerate(term.levels, term.first_level)}
    if term.points:
        listed = {band.rows[0]: band.values for band in list_bands(term) if band.values}
    found = [(f"{value} = ''" if is_text else f"{value} IS NULL", table[MISSING_ROW])]
    for row, levels in listed.items():
        found.append(
            (among(value, map(normalize_label, levels) if is_text else levels), table[row])
        )
    if term.shape == "codes":
        return case(found, table[OTHER_ROW])
    up_to = [f"{value} <= {literal(node)}" for node in term.nodes]
    if term.shape == "steps":
        return case([*found, *zip(up_to, table, strict=False)], table[len(up_to)])

    amount = f"SIGN({value}) * LN(1 + ABS({value}))" if term.shape == "log" else value
    lines = [
        f"{literal(y)} + ({amount} - {literal(x)}) * {literal((next_y - y) / (next_x - x))}"
        for (x, y), (next_x, next_y) in pairwise(zip(term.nodes, term.table, strict=False))
    ]
    if term.shape == "spline":
        return case([*found, *zip(up_to, [table[0], *lines], strict=True)], table[len(lines)])
    return case(found, lines[0])


def _add_tie_break(steps: Steps, ids: str, seed: int) -> str:
    """Add the steps of `ties.hash_ids`, and return the sort keys for tied rows."""
    weights, offsets = ties.draw_hash_constants(seed)
    text = steps.add("id", "id_text", f"TRIM({cells.text(ids, steps.dialect)})")
    terms = [
        f"CASE WHEN LENGTH({text}) < {position} THEN 0 "
        f"ELSE CAST(UNICODE(SUBSTRING({text}, {position}, 1)) AS BIGINT) * {weight} END"
        for position, weight in enumerate(weights, start=1)
    ]
    hashed = steps.add("hash", "id_hash", f"({' + '.join(terms)}) % {ties.MODULUS}")
    for number, offset in enumerate(offsets, start=1):
        squared = f"({hashed} * {hashed} + {offset}) % {ties.MODULUS}"
        hashed = steps.add(f"draw_{number}", f"draw_{number}", squared)
    return f"{hashed}, {text}"


def _decision(steps: Steps, scorer: Scorer, found: Named, stakes: Stakes | None, ids: str) -> str:
    policy, act, score = scorer.approved.policy, literal(scorer.config.words.act), found["score"]
    # A threshold can be some rows' very score, whose last digit a database may round otherwise.
    priority, wanted = score, f"{score} >= {literal(policy.threshold)} - 1e-12"
    if stakes:
        priority = steps.add("gain", "gain", f"{score} * {stakes[0]} - (1 - {score}) * {stakes[1]}")
        wanted = f"{priority} > 0"
    elif isinstance(scorer.model, Additive) and scorer.model.is_card:
        wanted = f"{found['points']} <= {scorer.model.cut_off(policy.threshold)}"
    if not policy.capacity:
        return case([(wanted, act), (f"{priority} IS NOT NULL", literal(NO_ACTION))])
    tie = _add_tie_break(steps, ids, scorer.config.seed)
    rank = steps.add("rank", "rank", f"ROW_NUMBER() OVER (ORDER BY {priority} DESC, {tie})")
    room = steps.add("rank", "room", f"{literal(policy.capacity)} * COUNT(*) OVER () + 1e-9")
    # A row with no score may have a claim to a place, so that the last places are not certain.
    unknown = steps.add("rank", "unknown", f"COUNT(*) OVER () - COUNT({priority}) OVER ()")
    left = f"{priority} IS NOT NULL AND NOT ({wanted} AND {rank} <= {room})"
    return case([(f"{wanted} AND {rank} + {unknown} <= {room}", act), (left, literal(NO_ACTION))])
