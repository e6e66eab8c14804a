"""The first screen: the key figures and one chart."""

from credit_study.presentation import theme
from credit_study.report import charts
from credit_study.report.exhibit import Panel
from credit_study.report.text import escape, typst_string
from credit_study.report.topics import Axes, Figure, Study, Text, money, sensitivity
from credit_study.report.words import passages, phrases, say
from credit_study.study.formats import DASH, number, percent
from credit_study.study.results import Outcome, PricedBy
from credit_study.study.verdicts import standing

__getattr__ = passages("summary")


def key_figures(study: Study) -> Panel:
    results, model, listed = study.results, study.results.test.model, study.results.test.listed
    figures = {}
    if study.config.exposure:
        savings = standing(results.test, results.test.priced_by.list).savings.values()
        low, high = percent(min(savings)), percent(max(savings))
        figures["savings"] = DASH if low == DASH else f"{low} to {high}"
    elif study.in_money:
        figures["profit"] = say(study, "common.cash", value=model.profit)
    elif study.priced:
        figures["saving"] = percent(results.test.saving)
    if results.threshold is not None:
        figures |= {"recall": percent(listed.recall), "flag_rate": percent(listed.flag_rate)}
    figures["auc"] = number(model.roc_auc, 2)
    if results.threshold is None:
        figures |= {"ks": number(model.ks, 2), "bad_rate": percent(model.bad_rate, 1)}
    words = phrases(study, "summary.figures")
    shown = [(value, words(name)) for name, value in figures.items() if value != DASH][:3]
    cells = "".join(
        f"<div><dt>{escape(what)}</dt><dd>{escape(value)}</dd></div>" for value, what in shown
    )
    texts = ",".join(typst_string(text) for pair in shown for text in pair)
    return Panel(f'<dl class="key-figures">{cells}</dl>', f"#key-figures({texts})")


def chart(study: Study) -> Figure | Text:
    results, test = study.results, study.results.test
    if test.by_exposure:
        return money.both_ways(study)
    if not test.short_rule:
        return sensitivity.volume(study, "sensitivity.first_volume")
    lists: dict[str, Outcome] = {"baseline": test.baseline}
    if results.baseline != results.blanket:
        lists[results.blanket] = getattr(test, results.blanket)
    selects = any(clause[0].column for clause in results.short_rules[PricedBy.COUNT])
    if selects and test.short_rule.cost >= 0:  # neither all nor none, and not withheld
        lists["short_rule"] = test.short_rule
    lists["model"] = test.model
    names = [phrases(study, "common.lists")(name) for name in lists]
    values = [one.profit if study.in_money else one.cost for one in lists.values()]
    texts = [number(value) for value in values]

    def draw(axes: Axes) -> None:
        colors = [theme.BLUE if name == "model" else theme.PALE for name in lists]
        charts.bars(axes, names, values, texts, colors)

    bars = [f"{name} {text}" for name, text in zip(names, texts, strict=True)]
    words = phrases(study, "summary.summary", bars=bars, short="short_rule" in lists)
    return Figure(
        words, "analysis.costs.PolicyEvaluator.resample_cost", draw, height=0.2 + 0.32 * len(names)
    )
