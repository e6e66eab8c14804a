"""The standard exhibits that a model validator expects."""

import numpy as np

from credit_study.presentation import theme
from credit_study.report import charts, labels, tables
from credit_study.report.topics import NOTHING, Axes, Figure, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.formats import number

__getattr__ = passages("appendix")


def curves(study: Study) -> Figure | Text:
    test, words = study.results.test, phrases(study, "appendix.curves")
    share, recall = np.array(test.gains.flag_rate), np.array(test.gains.recall)
    alarms, bad_rate = np.array(test.gains.false_alarm_rate), test.model.bad_rate
    if len(share) < 4:
        return NOTHING

    def draw(roc: Axes, precision: Axes, ks: Axes) -> None:
        roc.plot([0, 1], [0, 1], color=theme.PALE, linewidth=1)
        roc.plot(alarms, recall, color=theme.BLUE)
        charts.frame(roc, words("false_alarm_rate"), words("recall"), title=words("roc"))

        precision.axhline(bad_rate, color=theme.PALE, linewidth=1)
        precision.plot(recall[1:], bad_rate * recall[1:] / share[1:], color=theme.BLUE)
        precision.set_ylim(0, 1)
        title = words("precision_recall")
        charts.frame(precision, words("recall"), words("precision"), title=title)

        widest = np.abs(recall - alarms).argmax()
        ks.plot([share[widest]] * 2, [alarms[widest], recall[widest]], ":", color=theme.INK, lw=1)
        for name, line, color in (("bad", recall, theme.BLUE), ("good", alarms, theme.GREY)):
            ks.plot(share, line, color=color)
            labels.near(ks, words(name), 0.5, np.interp(0.5, share, line), color)
        charts.frame(ks, words("flag_rate"), title=words("ks"))

    return Figure(words, "analysis.metrics.ranking", draw, panels=3, across=3, height=2)


def lift(study: Study) -> Table | Text:
    bins, model = study.results.calibration.deciles[::-1], study.results.validation.model
    if len(bins) < 2:
        return NOTHING
    caught = np.cumsum([one.bad for one in bins]) / model.bad
    rows = [
        {"scores": f"{number(one.low, 3)}–{number(one.high, 3)}"}
        | tables.pick(one, ("rows", "bad", "bad_rate"))
        | {"lift": one.bad_rate / model.bad_rate, "caught": so_far}
        for one, so_far in zip(bins, caught, strict=True)
    ]
    formats = {"bad_rate": tables.TENTHS, "lift": tables.TWO, "caught": tables.PERCENT}
    words = phrases(study, "appendix.lift", lift=bins[0].bad_rate / model.bad_rate)
    return Table(words, "analysis.metrics.reliability", rows, formats, bars="lift")


def overfit(study: Study) -> Table:
    results = study.results
    rows = [
        {
            "model": say(study, "common.change", id=id),
            "train": one.train_auc,
            "folds": results.experiment(id).cv_auc,
            "validation": one.roc_auc,
        }
        for id, one in results.finalists.items()
    ]
    champion = results.champion
    drop = results.finalists[champion].train_auc - results.experiment(champion).cv_auc
    formats = dict.fromkeys(("train", "folds", "validation"), tables.THREE)
    chosen = [list(results.finalists).index(champion)]
    words = phrases(study, "appendix.overfit", drop=drop)
    return Table(words, "analysis.metrics.compute_metrics", rows, formats, chosen)


def features(study: Study) -> Table | Text:
    config, rules = study.config, study.results.short_rules.values()
    in_rules = [one.column for rule in rules for clause in rule for one in clause if one.column]
    rows = [
        {"input": config.heading(name), "formula": config.features[name].value}
        for name in dict.fromkeys([*study.results.used, *in_rules])
        if name in config.features
    ]
    return Table(phrases(study, "appendix.features"), "", rows) if rows else NOTHING


def importance(study: Study) -> Figure | Text:
    found = study.results.importance
    if len(found) < 2:
        return NOTHING
    names = [say(study, "common.reason", group=entry.group) for entry in found]

    def draw(*panels: Axes) -> None:
        for axes, id in zip(panels, found[0].loss, strict=True):
            losses = [entry.loss[id] for entry in found]
            color = theme.BLUE if id == study.results.champion else theme.GREY
            charts.bars(axes, names, losses, [number(loss, 3) for loss in losses], color)
            axes.set_title(charts.short(say(study, "common.change", id=id)))
        charts.share_rows(panels)

    words, height = phrases(study, "appendix.importance", names=names), 0.45 + 0.2 * len(names)
    return Figure(words, "study.explanation.importance", draw, len(found[0].loss), height=height)


def provenance(study: Study) -> Table:
    info, words = study.info, phrases(study, "appendix.provenance")
    facts = {
        "fingerprint": info.fingerprint,
        "data": info.data_sha256,
        "seed": str(info.seed),
        "versions": ", ".join(f"{name} {version}" for name, version in info.versions.items()),
    }
    rows = [{"item": words(f"items.{name}"), "value": value} for name, value in facts.items()]
    return Table(words, "", rows)
