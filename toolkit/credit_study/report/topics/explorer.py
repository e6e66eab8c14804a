"""The explorer. The analysis has worked out every setting, and the page only looks one up."""

from functools import cache

from credit_study.presentation.explorer import build_explorer
from credit_study.report import tables
from credit_study.report.exhibit import Panel, for_pdf
from credit_study.report.text import escape
from credit_study.report.topics import NOTHING, Study, Table, Text
from credit_study.report.words import Phrases, passages, phrases
from credit_study.report.words.filters import cut
from credit_study.study.formats import amount, number, percent
from credit_study.study.results import PricedBy, Setting

__getattr__ = passages("explorer")


def explorer(study: Study) -> Table | Panel | Text:
    costs, grid = study.config.costs, study.results.explorer
    if not costs or not grid:
        return NOTHING
    ratios = sorted({one.ratio for one in grid[PricedBy.COUNT]})
    ratio = min(ratios, key=lambda one: abs(one - float(costs.miss) / float(costs.false_alarm)))
    table = _table(study, ratio)
    if for_pdf():
        return table

    words, capacities = table.words, sorted({one.capacity for one in grid[PricedBy.COUNT]})
    limit = capacities.index(study.config.capacity or 1)
    sliders = {
        str(words("ratio")): ([amount(one) for one in ratios], ratios.index(ratio)),
        str(words("capacity")): ([percent(one) for one in capacities], limit),
    }
    labels = {by.value: words(f"pricings.{by}") for by in grid}
    choices = (words("pricing"), labels, study.results.test.priced_by)
    markup = build_explorer(
        sliders, choices, _views(study, words, ratio), words("bars"), table.note
    )
    return Panel(f"{markup}<noscript>{table.html()}<p>{escape(table.note)}</p></noscript>", "")


def _views(study: Study, words: Phrases, ratio: float) -> dict[PricedBy, list[dict[str, object]]]:
    """What the page shows at each setting. `ratio` is the study's own."""
    grid, name = study.results.explorer, phrases(study, "common.lists")
    said = cache(lambda key: words(key))  # there are hundreds of settings, and few phrases
    bars = {"baseline": name("baseline")} if study.results.baseline == "rule" else {}
    bars["blanket"] = words("blanket")
    bars |= {by.list: name("model" if len(grid) == 1 else by.list) for by in grid}

    test = study.results.test
    study_setting = (test.priced_by, ratio, study.config.capacity or 1)
    adopted = test.cases[test.priced_by].advice == "adopt"

    def view(by: PricedBy, one: Setting) -> dict[str, object]:
        written = {"flagged": number(one.flagged), "recall": percent(one.recall)}
        written["saving"] = percent(one.saving)
        if one.gap >= 0:
            written["gap"] = number(one.gap, 2)
        if by is PricedBy.COUNT:
            written["threshold"] = cut(one.threshold)
        verdict = str(said(f"advice.{one.advice}"))
        if (by, one.ratio, one.capacity) == study_setting and (one.advice == "adopt") != adopted:
            verdict += f" {said('opposite')}"
        lengths = {key: round(cost, 2) if cost >= 0 else 0 for key, cost in one.costs.items()}
        return {
            "bars": [
                (text, lengths[key], number(one.costs[key]), key == by.list)
                for key, text in bars.items()
            ],
            "figures": [(said(f"columns.{key}"), value) for key, value in written.items()],
            "verdict": verdict,
        }

    return {by: [view(by, one) for one in own] for by, own in grid.items()}


def _table(study: Study, ratio: float) -> Table:
    """For print: the list in force at the study's own costs, at each limit that changes it."""
    by = study.results.test.priced_by
    own = [one for one in study.results.explorer[by] if one.ratio == ratio and one.capacity >= 0.1]
    published = [one for one in own if one.costs[by.list] >= 0] or own[-1:]
    shown = list({one.costs[by.list]: one for one in published}.values())
    formats = {"threshold": tables.THREE} if by is PricedBy.COUNT else {}
    formats |= {"flagged": tables.WHOLE, "recall": tables.PERCENT, "saving": tables.PERCENT}
    formats["gap"] = tables.TWO
    rows = [{"capacity": percent(one.capacity)} | tables.pick(one, formats) for one in shown]
    words = phrases(study, "explorer.explorer", rows=len(rows), tightest=shown[0], freest=shown[-1])
    return Table(words, "study.sensitivity.explorer", rows, formats)
