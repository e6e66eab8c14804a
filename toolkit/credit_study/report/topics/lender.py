"""The model against the score in use, and against real cash."""

from credit_study.report import tables
from credit_study.report.topics import NOTHING, Study, Table, Text
from credit_study.report.topics.sensitivity import swap_table
from credit_study.report.words import passages, phrases

__getattr__ = passages("lender")


def benchmark_swap(study: Study) -> Table | Text:
    found = study.results.test.benchmark
    if not found:
        return NOTHING
    return swap_table(phrases(study, "lender.benchmark_swap", swap=found.swap), found.swap)


def cash(study: Study) -> Table | Text:
    test, case = study.results.test, study.results.test.in_force
    if not case or not (found := case.realised):
        return NOTHING
    lists = {"model": (test.listed, found.model), "baseline": (test.baseline, found.baseline)}
    if study.results.baseline != "nobody":
        lists["nobody"] = (test.nobody, found.nobody)
    words, name = phrases(study, "lender.cash"), phrases(study, "common.lists")
    rows = [
        {"policy": name(key), "flag_rate": one.flag_rate, "expected": one.profit, "realised": real}
        for key, (one, real) in lists.items()
    ]
    formats = dict.fromkeys(("expected", "realised"), tables.WHOLE_RANGE)
    formats["flag_rate"] = tables.PERCENT
    return Table(words, "analysis.costs.PolicyEvaluator.resample_profit", rows, formats, strong=[0])
