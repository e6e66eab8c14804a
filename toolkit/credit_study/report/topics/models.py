"""The experiment log, and how the champion compares with the rest."""

from credit_study.report import tables
from credit_study.report.topics import NOTHING, Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.messages import require_known
from credit_study.study.results import LogEntry

__getattr__ = passages("models")
SECTIONS = ("baseline", "free", "directed", "other")


def compared(study: Study, id: str, other: str, what: str) -> Text:
    """One experiment against another, fold by fold. `what` names the change."""
    for experiment_id in (id, other):
        require_known(experiment_id, [one.id for one in study.results.experiments], "experiment")
    return say(study, "models.compared", id=id, other=other, what=what)


def _section(entry: LogEntry) -> str:
    if entry.decision == "baseline":
        return "baseline"
    if not entry.additive:
        return "other"
    return "directed" if entry.directed else "free"


def log(study: Study) -> Table:
    results, words = study.results, phrases(study, "models.log")
    entries = sorted(results.experiments, key=lambda entry: SECTIONS.index(_section(entry)))
    fitted = [entry for entry in entries if entry.decision != "baseline"]
    by_f2 = results.criterion == "f2"
    best = min(fitted, key=lambda entry: -entry.cv_f2 if by_f2 else entry.cv_log_loss)
    rows = [
        {
            "section": words(f"sections.{_section(entry)}"),
            "id": entry.id,
            "change": say(study, "common.change", id=entry.id),
            "behind": -entry.folds.gain(best.folds, results.criterion) if entry in fitted else None,
            "auc": entry.cv_auc,
            "ap": entry.cv_ap,
            "f2": entry.cv_f2 if by_f2 else None,
            "profit": entry.cv_profit,
            "cost": None if study.in_money else entry.cv_cost,
            "decision": words("decision", entry=entry),
        }
        for entry in entries
    ]
    formats = {"behind": tables.TENTHS} | dict.fromkeys(("auc", "ap", "f2"), tables.THREE)
    chosen = [place for place, entry in enumerate(entries) if entry.id == results.champion]
    return Table(words, "analysis.experiments.experiment_log", rows, formats, chosen, bars="behind")


def finalists(study: Study) -> Table | Text:
    results = study.results
    if len(results.finalists) < 2:
        return NOTHING
    rows = [
        {
            "model": say(study, "common.change", id=id),
            "profit": one.profit,
            "cost": None if study.in_money else one.cost,
            "lead": one.lead.amount if one.lead and id != results.champion else None,
            "f2": None if study.priced or results.threshold is None else one.f2,
            "auc": one.roc_auc,
            "brier": one.brier,
            "mean_score": one.mean_score,
        }
        for id, one in results.finalists.items()
    ]
    aucs = [one.roc_auc for one in results.finalists.values()]
    formats = dict.fromkeys(("f2", "auc"), tables.THREE)
    formats |= {"lead": tables.WHOLE_RANGE, "brier": tables.Format(4), "mean_score": tables.TENTHS}
    words = phrases(study, "models.finalists", spread=max(aucs) - min(aucs))
    chosen = [list(results.finalists).index(results.champion)]
    return Table(words, "study.choices.Choices.choose_models", rows, formats, chosen)
