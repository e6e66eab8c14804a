"""What can be done with no model, and why accuracy is no guide."""

from credit_study.report import tables
from credit_study.report.topics import Study, Table, Text
from credit_study.report.words import passages, phrases, say
from credit_study.study.messages import require_known
from credit_study.study.results import Outcome, PricedBy

__getattr__ = passages("baselines")
FORMATS = {"flag_rate": tables.PERCENT, "accuracy": tables.TENTHS, "f2": tables.THREE}


def short_rule(study: Study, pricing: str = "count") -> Text:
    require_known(pricing, list(PricedBy), "pricing")
    return say(study, "baselines.short_rule", pricing=pricing)


def policy_row(study: Study, name: str, outcome: Outcome) -> dict[str, object]:
    shown = ("flag_rate", "caught", "missed", "false_alarms", "accuracy", study.measure or "f2")
    return {"policy": name} | tables.pick(outcome, shown)


def table(study: Study) -> Table:
    results, part = study.results, study.results.test
    name, own = phrases(study, "common.lists"), phrases(study, "baselines.baselines")
    policies = {name("nobody"): part.nobody, name("everybody"): part.everybody}
    if results.baseline == "rule":
        policies[name("baseline")] = part.baseline
    for key in ("largest", "short_rule"):
        if key in part.lists:
            policies[name(key)] = part.lists[key]
    if results.threshold is not None:
        policies[own("chosen")] = part.model
    words = phrases(
        study,
        "baselines.baselines",
        withheld=not all(one.accuracy >= 0 for one in policies.values()),
        accurate=max(policies, key=lambda name: (policies[name].accuracy, -policies[name].cost)),
        cheapest=min(policies, key=lambda name: (policies[name].cost, -policies[name].accuracy)),
    )
    rows = [policy_row(study, name, outcome) for name, outcome in policies.items()]
    return Table(words, "analysis.fairness.slices", rows, FORMATS, bars="cost")
