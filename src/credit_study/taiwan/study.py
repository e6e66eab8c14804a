"""The study under one set of assumptions: what every chapter starts from."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from joblib import Memory

from credit_study import analysis as an
from credit_study.analysis.verdicts import find_better_cutoff
from credit_study.taiwan.cache import get_cache_path, hash_data
from credit_study.taiwan.data import read_accounts
from credit_study.taiwan.features import add_features
from credit_study.taiwan.fitting import Fits, fit_models, fit_remedies
from credit_study.taiwan.policies import Recommendation, Sample
from credit_study.taiwan.scenarios import make_scenarios
from credit_study.taiwan.settings import Settings, SettingsError, read_settings


class Outcome(NamedTuple):
    """The results of a `Sample`, without its accounts."""

    savings: pd.DataFrame
    blended_rates: pd.Series
    recommendation: Recommendation


@dataclass(frozen=True)
class Study:
    """The accounts, the fitted models, and the three samples on which policies are evaluated."""

    settings: Settings
    directory: Path
    data_sha256: str
    accounts: pd.DataFrame  # the file's columns and the features

    @cached_property
    def fits(self) -> Fits:
        return self._cache(fit_models, "accounts")(self.accounts, self.settings.seed)

    @cached_property
    def training(self) -> pd.DataFrame:
        return self.accounts.loc[self.fits.split["training"]]

    @cached_property
    def validation(self) -> Sample:
        return self._make_sample(self.fits.predictions.loc[self.fits.split["validation"]])

    @cached_property
    def test(self) -> Sample:
        return self._make_sample(self.fits.predictions.loc[self.fits.split["test"]])

    @cached_property
    def out_of_fold(self) -> Sample:
        """Every account, scored by the champion as fitted on the other folds."""
        return self._make_sample(self.fits.out_of_fold)

    @property
    def flat_costs(self) -> an.Pricing:
        return an.Pricing(self.settings.costs.miss, self.settings.costs.false_alarm)

    @cached_property
    def cutoff(self) -> float:
        """The break-even PD, unless a search on the validation set is significantly cheaper."""
        rows = self.fits.split["validation"]
        y, risk = self.accounts.loc[rows, "default"], self.fits.predictions.loc[rows, "champion"]
        searched = find_better_cutoff(y, risk, self.flat_costs, seed=self.settings.seed)
        return self.flat_costs.break_even if searched is None else searched

    @cached_property
    def fold_scores(self) -> pd.DataFrame:
        """Each experiment's measures in each fold, indexed by experiment and fold."""
        predictions, folds = dict(self.fits.cv_predictions.items()), self.fits.folds
        y, capacity = self.training["default"], self.settings.capacity
        log = an.experiment_log(y, predictions, folds, self.flat_costs, capacity)
        return log.set_index(["experiment", "fold"])

    @property
    def experiment_log(self) -> pd.DataFrame:
        """Each experiment with its mean measures, and `cv_std`, the spread of its precision."""
        by_experiment = self.fold_scores.drop(columns="profit").groupby("experiment")
        log = self.fits.experiments.join(by_experiment.mean().add_prefix("cv_"))
        return log.assign(cv_std=by_experiment["ap"].std(ddof=0))

    @property
    def remedies(self) -> pd.DataFrame:
        """Validation PDs from the champion's variants that aim at a narrower age disparity."""
        fit = self._cache(fit_remedies, "accounts", "fits")
        return fit(self.accounts, self.fits, self.settings.seed, self.cutoff)

    def find_simple_rule(self, scenario: str) -> pd.DataFrame:
        """Search the training set for the cheapest rule of up to three conditions."""
        inputs = self.training[self.fits.experiments.loc[self.fits.champion, "inputs"]]
        costs = make_scenarios(self.training, self.training, self.settings.costs)[scenario]
        search = self._cache(an.short_rule)
        return search(inputs, self.training["default"], costs, self.settings.capacity)

    def explore(self, ratios: list[float], capacities: list[float]) -> dict[Any, Outcome]:
        """Return the out-of-fold outcome for each ratio of the two costs and each capacity."""
        return self._cache(_explore, "study")(self, self.settings.model_dump(), ratios, capacities)

    def with_settings(self, **changes: Any) -> Study:
        """Return the study with some settings changed, such as `capacity=0.25`."""
        return replace(self, settings=Settings.model_validate(dict(self.settings) | changes))

    @property
    def fingerprint(self) -> str:
        """Identifies the fitted models: a hash of the data, source and versions, and the seed."""
        return f"{get_cache_path(self.directory, self.data_sha256).name}-{self.settings.seed}"

    def _cache[T](self, function: Callable[..., T], *ignored: str) -> Callable[..., T]:
        """Cache `function` on disk. The fingerprint and the seed determine `ignored` arguments."""
        location = get_cache_path(self.directory, self.data_sha256)
        if not location.exists():
            shutil.rmtree(location.parent, ignore_errors=True)  # every other entry is stale
        return Memory(location, verbose=0).cache(function, ignore=list(ignored))

    def _make_sample(self, predictions: pd.DataFrame) -> Sample:
        accounts = self.accounts.loc[predictions.index]
        accounts = accounts.join(predictions.add_prefix("PD_")).assign(PD=predictions["champion"])
        scenarios = make_scenarios(accounts, self.training, self.settings.costs)
        base_rate = self.training["default"].mean()
        return Sample(accounts, scenarios, self.cutoff, base_rate, self.settings)


def _explore(
    study: Study, settings: dict[str, Any], ratios: list[float], capacities: list[float]
) -> dict[Any, Outcome]:
    false_alarm, outcomes = settings["costs"]["false_alarm"], {}
    for ratio in ratios:
        costs = {"miss": ratio * false_alarm, "false_alarm": false_alarm}
        uncapped = study.with_settings(costs=costs).out_of_fold
        for capacity in capacities:
            sample = replace(uncapped, settings=study.with_settings(capacity=capacity).settings)
            rates = sample.slice_by(sample.policies["blended"]).iloc[0]
            outcomes[ratio, capacity] = Outcome(sample.savings, rates, sample.recommendation)
    return outcomes


def load_study(directory: str | Path = ".") -> Study:
    """Return the study of the nearest study.yml at or above `directory`.

    Models are fitted on first use, and again after any change to the seed, the data or the source.
    """
    start = Path(directory).resolve()
    for root in (start, *start.parents):
        if (root / "study.yml").exists():
            return _open_study(read_settings(root / "study.yml"), root, hash_data(root))
    raise SettingsError(f"There is no study.yml in {start} or in any directory above it.")


@cache  # the PDF runs every chapter in one process
def _open_study(settings: Settings, directory: Path, data_sha256: str) -> Study:
    return Study(settings, directory, data_sha256, add_features(read_accounts(directory)))
