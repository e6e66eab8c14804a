"""The calling policies, their evaluation on one sample, and the recommendation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from credit_study import analysis as an
from credit_study.analysis.verdicts import compare_interval
from credit_study.taiwan.data import get_audit_groups
from credit_study.taiwan.settings import Settings

POLICY_NAMES = {
    "current_rule": "Current rule",
    "exposure_only": "Exposure only",
    "pd_cutoff": "PD cut-off",
    "expected_loss": "Expected loss",
    "blended": "Blended",
}
POLICY_PHRASES = {
    "current_rule": "current rule",
    "exposure_only": "exposure-only policy",
    "pd_cutoff": "PD cut-off policy",
    "expected_loss": "expected-loss policy",
    "blended": "blended policy",
}
MODEL_POLICIES = ["pd_cutoff", "expected_loss", "blended"]
COMPARED_AGES = ("21–25", "31–40")
Recommendation = Literal["current_rule", "exposure_only", "blended"]


@dataclass(frozen=True)
class Sample:
    """Accounts with a `PD` column from a model that was not fitted on them."""

    accounts: pd.DataFrame
    scenarios: dict[str, an.Pricing]
    cutoff: float
    base_rate: float
    settings: Settings

    @property
    def y(self) -> pd.Series:
        return self.accounts["default"]

    @cached_property
    def policies(self) -> dict[str, np.ndarray]:
        """Whom each policy calls. A policy is the same under every scenario that evaluates it."""
        risk = self.accounts["PD"]
        return {
            "current_rule": self.apply_capacity(self.accounts["is_late"], self.accounts["PAY_1"]),
            "exposure_only": self.decide(np.full(len(risk), self.base_rate), "mean"),
            "pd_cutoff": self.apply_capacity(risk >= self.cutoff, risk),
            "expected_loss": self.decide(risk, "balance"),
            "blended": self.decide(risk, "mean"),
        }

    def decide(self, risk: ArrayLike, scenario: str) -> np.ndarray:
        """Select the accounts where a call lowers the expected cost under `scenario`."""
        return an.decide(risk, self.scenarios[scenario], self.settings.capacity)

    def apply_rule(self, rule: pd.DataFrame) -> np.ndarray:
        """Select the accounts that a result of `analysis.short_rule` takes, up to the capacity."""
        return self.apply_capacity(an.apply_rule(rule, self.accounts))

    def apply_capacity(self, selected: ArrayLike, priority: ArrayLike = 0) -> np.ndarray:
        """Reduce `selected` to the capacity, by `priority` and then at random."""
        return an.by_lot(selected, self.settings.capacity, priority, self.settings.seed)

    @cached_property
    def savings(self) -> pd.DataFrame:
        """Each policy's saving on the current rule, indexed by policy and scenario."""
        seed = self.settings.seed
        table = an.savings(self.y, self.policies, self.scenarios, "current_rule", seed=seed)
        return table.set_index(["list", "pricing"])

    @cached_property
    def rates(self) -> pd.DataFrame:
        """Each policy's counts and rates, indexed by policy."""
        tables = {name: self.slice_by(calls) for name, calls in self.policies.items()}
        return pd.concat(tables).droplevel(1)

    @property
    def max_regret(self) -> pd.Series:
        """Each model policy's largest shortfall from the best saving in any one scenario."""
        grid = self.savings["saving"].unstack().loc[MODEL_POLICIES].drop(columns="mean")
        return (grid.max() - grid).max(axis="columns")

    @cached_property
    def recommendation(self) -> Recommendation:
        """The policy to use, judged at the mean scenario."""
        return recommend_policy(
            blended_over_rule=self.savings.loc["blended", "mean"],
            blended_over_exposure=self.compare(
                self.policies["blended"], self.policies["exposure_only"]
            ),
            exposure_over_rule=self.savings.loc["exposure_only", "mean"],
        )

    @property
    def proposal(self) -> str:
        """The alternative to the current rule: the recommended one, or else the blended policy."""
        return "blended" if self.recommendation == "current_rule" else self.recommendation

    def compare(
        self,
        calls: ArrayLike,
        baseline: ArrayLike | None = None,
        scenario: str = "mean",
        among: pd.Series | None = None,
    ) -> pd.Series:
        """Return the saving of `calls` on `baseline` (by default the current rule) `among` rows."""
        rows = np.ones(len(self.y), bool) if among is None else among.to_numpy()
        baseline = self.policies["current_rule"] if baseline is None else baseline
        both = {"baseline": np.asarray(baseline)[rows], "calls": np.asarray(calls)[rows]}
        costs = {scenario: self.scenarios[scenario].take(rows)}
        return an.savings(self.y[rows], both, costs, "baseline", seed=self.settings.seed).iloc[-1]

    def slice_by(self, calls: ArrayLike, groups: ArrayLike | None = None) -> pd.DataFrame:
        """Return the counts and rates of `calls` in each of `groups`."""
        return an.slices(self.y, calls, groups, seed=self.settings.seed)

    def audit(self, policy: str) -> pd.DataFrame:
        """Compare the false-positive rates of `policy` in each pair of protected groups."""
        groups = get_audit_groups(self.accounts)
        return an.gaps(self.y, self.policies[policy], groups, seed=self.settings.seed)

    def compare_ages(self, calls: ArrayLike) -> pd.Series:
        """Return the `ratio` of false-positive rates between `COMPARED_AGES`, with its interval."""
        ages = get_audit_groups(self.accounts)["Age"]
        groups = pd.DataFrame({"age": ages.where(ages.isin(COMPARED_AGES))})
        pair = an.gaps(self.y, calls, groups, seed=self.settings.seed).iloc[0]
        ratio = pair[["ratio", "low", "high"]].to_numpy(float)
        if pair["first"] != COMPARED_AGES[0]:  # `gaps` puts the higher rate first
            ratio = 1 / ratio[[0, 2, 1]]
        return pd.Series(ratio, ["ratio", "low", "high"])

    def to_money(self, cost_units: float, account_count: int = 10_000) -> float:
        """Convert a total over this sample to NT$ for `account_count` accounts."""
        return cost_units * self.settings.unit_cost * account_count / len(self.accounts)


def recommend_policy(
    blended_over_rule: pd.Series, blended_over_exposure: pd.Series, exposure_over_rule: pd.Series
) -> Recommendation:
    """Return the simplest policy unless a more complex one is significantly cheaper."""

    def is_clear(saving: pd.Series) -> bool:
        return compare_interval(saving["low"], saving["high"]) == "above"

    if is_clear(exposure_over_rule) and not is_clear(blended_over_exposure):
        return "exposure_only"
    return "blended" if is_clear(blended_over_rule) else "current_rule"
