"""The test, and what follows from it."""

from credit_study.report import tables
from credit_study.report.topics import NOTHING, Study, Table, Text
from credit_study.report.words import passages, phrases
from credit_study.study.results import Outcome, PricedBy

__getattr__ = passages("outcome")
RATES = ("flag_rate", "recall", "precision", "false_alarm_rate")
RANKS = ("roc_auc", "gini", "ks", "average_precision", "brier")


def results(study: Study) -> Table:
    found, test = study.results, study.results.test
    measures: dict[str, tables.Format] = {}
    if study.measure:
        measures[study.measure] = tables.WHOLE_RANGE
    if found.threshold is not None:
        measures |= dict.fromkeys(RATES, tables.TENTHS_RANGE)
    if found.threshold is not None and not study.priced:
        measures["f2"] = tables.THREE_RANGE
    measures |= dict.fromkeys(RANKS, tables.THREE_RANGE)

    lists: dict[str, Outcome | None] = {"model": test.model}
    if found.champion != found.reference:
        lists["reference"] = test.reference
    if study.priced or found.baseline == "rule":
        lists |= {"short_rule": test.short_rule, "baseline": test.baseline}
    words, rows, formats = phrases(study, "outcome.test"), [], list(measures.values())
    if (case := test.in_force) and case.priced_by is not PricedBy.COUNT:
        lists = {"in_force": test.lists[case.priced_by.list]} | lists
        costs = {"in_force": case.cost, "model": test.cost_in_force("by_risk")}
        costs |= {"short_rule": test.cost_in_force("short_rule"), "baseline": case.baseline_cost}
        rows.append({"measure": words("measures.own_cost")} | dict.fromkeys(lists) | costs)
        formats.insert(0, tables.WHOLE_RANGE)
    for measure in measures:
        figures = {name: getattr(outcome, measure, None) for name, outcome in lists.items()}
        if measure in RANKS and "in_force" in lists:  # both lists come from the same scores
            figures["in_force"] = figures["model"]
        rows.append({"measure": words(f"measures.{measure}")} | figures)
    return Table(words, "analysis.metrics.ranking", rows, dict(enumerate(formats)), strong=[0])


def periods(study: Study) -> Table | Text:
    parts = {"validation": study.results.validation, "test": study.results.test}
    aucs = [one.roc_auc for part in parts.values() for one in part.periods if one.roc_auc >= 0]
    if not aucs:
        return NOTHING
    words = phrases(study, "outcome.periods", aucs=aucs)
    formats = {"rows": tables.WHOLE, "bad_rate": tables.TENTHS_RANGE, "mean_score": tables.TENTHS}
    formats |= {"flag_rate": tables.PERCENT, "roc_auc": tables.TWO}
    rows = [
        {"section": words(name), "period": one.group} | tables.pick(one, formats)
        for name, part in parts.items()
        for one in part.periods
    ]
    return Table(words, "analysis.fairness.slices", rows, formats)
