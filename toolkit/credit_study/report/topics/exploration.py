"""A first look at the train rows."""

from credit_study.report import charts
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.messages import require_known
from credit_study.study.results import Rate

__getattr__ = passages("exploration")


def spread_of_rates(study: Study, name: str) -> Text:
    require_known(name, study.results.exploration.rates, "input")
    return say(study, "exploration.spread_of_rates", name=name)


def tail(study: Study, name: str) -> Text:
    require_known(name, study.config.with_role("amount"), "amount")
    return say(study, "exploration.tail", name=name)


def rates(study: Study, *names: str) -> Figure | Text:
    """The bad rate by each named column or, with none named, by the two strongest."""
    found, config = study.results.exploration, study.config
    for name in names:
        require_known(name, found.rates, "input")
    fewest = 100 if study.results.split.train.rows >= 2000 else 10
    drawn = {
        name: [one for one in found.rates[name] if one.rows >= fewest and one.bad_rate >= 0]
        for name in names or list(found.alone)[:2]
    }
    drawn = {name: groups for name, groups in drawn.items() if len(groups) > 1}
    if not drawn:
        return NOTHING
    words = phrases(study, "exploration.rates", names=list(drawn), fewest=fewest)

    def described(name: str, group: Rate) -> str:
        listed = config.columns[name].codes and group.kind == "value"
        if listed and config.meaning(name, group.group) == group.group:
            return words("undocumented", group=group).replace("-", "−")
        return say(study, "common.group", column=name, group=group)

    def draw(*panels: Axes) -> None:
        for axes, (name, groups) in zip(panels, drawn.items(), strict=True):
            texts = [words("bar", group=group) for group in groups]
            labels = [described(name, group) for group in groups]
            charts.bars(axes, labels, [group.bad_rate for group in groups], texts)
            axes.set_title(charts.short(config.heading(name), 36))

    height = 0.7 + 0.19 * max(map(len, drawn.values()))
    return Figure(words, "study.profile.exploration", draw, panels=len(drawn), height=height)
