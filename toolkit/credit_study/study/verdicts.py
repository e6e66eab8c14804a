"""What follows from the results. A claim counts only if its whole interval supports it."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from credit_study.study import results as r

SUSPICIOUS_AUC = 0.9


def advice(saved: Iterable[r.Estimate], realised: r.Realised | None = None) -> r.Advice:
    """Adopting needs a sure saving on each of the baseline, a blanket and one score for all."""
    failures: list[r.Advice] = ["keep", "blanket", "constant"]
    for amount, otherwise in zip(saved, failures, strict=True):
        if amount.side() != "above":
            return otherwise
    if realised and {realised.over_baseline.side(), realised.over_nobody.side()} != {"above"}:
        return "cash"
    return "adopt"


class Standing(NamedTuple):
    """One list's line of the ledger: its saving on the baseline under each pricing."""

    savings: Mapping[str, r.Estimate]
    ahead: int  # the pricings under which it surely is
    behind: int
    regret: float  # its widest shortfall from the best list under any one pricing

    @property
    def verdict(self) -> str:
        if any(map(math.isnan, self.savings.values())):
            return "withheld"
        if not self.ahead:
            return "nowhere"
        if self.behind:
            return "mixed"
        return "everywhere" if self.ahead == len(self.savings) else "in_part"


def standing(part: r.Part, name: str) -> Standing:
    savings = {one.pricing: one.saving for one in part.ledger if one.list == name}
    sides = [saving.side() for saving in savings.values()]
    shortfalls = [one.saving - savings[one.pricing] for one in part.ledger]
    regret = max((one for one in shortfalls if one >= 0), default=math.nan)  # NaN is withheld
    return Standing(savings, sides.count("above"), sides.count("below"), regret)


def never_behind(part: r.Part, name: str, other: str) -> bool:
    """Whether one list saves at least as much as another under every pricing."""
    ours, theirs = standing(part, name).savings, standing(part, other).savings
    return all(ours[pricing] >= theirs[pricing] for pricing in ours)


def audit(results: r.Results) -> str:
    """What the audit of the list in force found, and what the test rows make of it."""
    found, tested = results.fairness, results.test.listed.ratio
    if found.verdict != "gap":
        return found.verdict.replace(" ", "_")
    if not (found.compared and found.compared.clear):
        return "elsewhere"
    if not tested >= 0:
        return "unchecked"
    if found.base != results.champion:
        return "remedied"
    return "confirmed" if tested.side(1) == "above" else "unconfirmed"


def rests_on_one_input(with_it: float, without_it: float) -> bool:
    """Whether over half of the AUC's lead on chance is gone without it."""
    return with_it >= 0.55 and without_it < (0.5 + with_it) / 2


def concerns(
    part: r.Part, calibrated: r.Calibrated, finalists: Iterable[r.Finalist]
) -> tuple[r.Concern, ...]:
    leads = [finalist.lead.side for finalist in finalists if finalist.lead]
    case, benchmark, rest = part.in_force, part.benchmark, part.without_input
    found: dict[r.Concern, object] = {
        "chance": part.model.roc_auc.side(0.5) != "above",
        "too good": part.model.roc_auc > SUSPICIOUS_AUC,
        "one input": rest and rests_on_one_input(part.model.roc_auc, rest.roc_auc),
        "not calibrated": calibrated == "off",
        "band understated": any(band.fit == "understated" for band in part.ratings),
        "benchmark wins": benchmark and benchmark.lead.side() == "below",
        "short rule wins": case and case.over_short_rule.side == "below",
        "challenger wins": "above" in leads,
    }
    return tuple(concern for concern, present in found.items() if present)
