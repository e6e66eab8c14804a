"""Every model fit. The results are plain tables, so a chapter never imports scikit-learn."""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
lazy from sklearn.base import clone
lazy from sklearn.model_selection import ParameterGrid, StratifiedKFold
lazy from threadpoolctl import ThreadpoolController

from credit_study import analysis as an
from credit_study.analysis.verdicts import choose_champion
from credit_study.taiwan.data import PROTECTED, get_audit_groups, split_accounts
from credit_study.taiwan.features import find_dependents
from credit_study.taiwan.policies import COMPARED_AGES
lazy from credit_study.analysis.models.solver import FairnessPenalty
lazy from credit_study.taiwan.experiments import Experiment, is_monotone, make_experiments
lazy from credit_study.taiwan.scorecard import tabulate_scorecard

REFERENCE, SCORECARD = "E06", "E18"
FOLD_COUNT = 5
PENALTY_STRENGTHS = (0.01, 0.03, 0.1, 0.3)
Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Fits:
    """What the fits leave behind. None of it depends on the costs or the capacity."""

    split: dict[str, np.ndarray]
    folds: list[Fold]  # positions within the training set
    experiments: pd.DataFrame  # by id: change, model, against, inputs and role
    cv_predictions: pd.DataFrame  # the training set's out-of-fold PDs, by experiment
    champion: str
    predictions: pd.DataFrame  # all accounts' PDs from the models fitted on the training set
    out_of_fold: pd.DataFrame  # all accounts' PDs from models fitted on the other folds
    contributions: pd.DataFrame  # the champion's log-odds by input, on the validation set
    scorecard: pd.DataFrame
    dependents: dict[str, set[str]]  # see `find_dependents`


def fit_models(accounts: pd.DataFrame, seed: int) -> Fits:
    """Cross-validate the experiments on the training set, choose the champion, and fit it."""
    split, experiments = split_accounts(accounts, seed), make_experiments(seed)
    training, dependents = accounts.loc[split["training"]], find_dependents(accounts)
    protected = set().union(*(dependents[column] for column in PROTECTED))
    barred = [name for name, entry in experiments.items() if protected & set(entry.inputs)]
    folds = _make_folds(training, seed)
    cv_predictions = _cross_predict(experiments, training, folds, "Cross-validating")

    eligible = [name for name, entry in experiments.items() if is_monotone(entry.estimator)]
    eligible = [name for name in eligible if name not in barred]
    log = an.experiment_log(training["default"], dict(cv_predictions[eligible].items()), folds)
    jobs = {name: partial(_fit, experiments[name], training) for name in [*eligible, REFERENCE]}
    models = dict(zip(jobs, _run_jobs(list(jobs.values())), strict=True))
    input_counts = {name: len(models[name].model_.columns) for name in eligible}
    champion = choose_champion(
        log.groupby("experiment")["log_loss"].agg(list).to_dict(), input_counts
    )

    roles = dict.fromkeys(experiments, "") | dict.fromkeys(eligible, "Candidate")
    roles |= dict.fromkeys(barred, "Barred") | {REFERENCE: "Reference", champion: "Champion"}
    finalists = {"champion": champion, "reference": REFERENCE, "scorecard": SCORECARD}
    predictions = {role: _predict(models[name], accounts) for role, name in finalists.items()}
    refitted = {"champion": experiments[champion], "reference": experiments[REFERENCE]}
    validation = accounts.loc[split["validation"], experiments[champion].inputs]
    return Fits(
        split=split,
        folds=folds,
        experiments=_tabulate_experiments(experiments).assign(role=pd.Series(roles)),
        cv_predictions=cv_predictions,
        champion=champion,
        predictions=pd.DataFrame(predictions),
        out_of_fold=_cross_predict(refitted, accounts, _make_folds(accounts, seed), "Refitting"),
        contributions=models[champion].contributions(validation),
        scorecard=tabulate_scorecard(models[SCORECARD], training, accounts.loc[split["test"]]),
        dependents=dependents,
    )


def fit_remedies(accounts: pd.DataFrame, fits: Fits, seed: int, cutoff: float) -> pd.DataFrame:
    """Return validation PDs from variants of the champion that aim to narrow the age disparity."""
    champion, training = make_experiments(seed)[fits.champion], accounts.loc[fits.split["training"]]
    ages = get_audit_groups(training)["Age"]
    members = np.array([ages == band for band in COMPARED_AGES])
    jobs = {
        "Drop the limit": partial(_fit, _drop_inputs(champion, {"LIMIT_BAL"}), training),
        "Drop the limit and its features": partial(
            _fit, _drop_inputs(champion, fits.dependents["LIMIT_BAL"]), training
        ),
    }
    for strength in PENALTY_STRENGTHS:
        penalty = FairnessPenalty(members, cutoff, strength)
        jobs[f"Penalty, weight {strength}"] = partial(
            _fit, champion, training, fairness_penalty=penalty
        )
    _report_progress("Fitting the fairness remedies")
    validation = accounts.loc[fits.split["validation"]]
    predictions = [_predict(model, validation) for model in _run_jobs(list(jobs.values()))]
    return pd.DataFrame(dict(zip(jobs, predictions, strict=True)))


def _make_folds(accounts: pd.DataFrame, seed: int) -> list[Fold]:
    splitter = StratifiedKFold(FOLD_COUNT, shuffle=True, random_state=seed)
    return list(splitter.split(accounts, accounts["default"]))


def _cross_predict(
    experiments: Mapping[str, Experiment], accounts: pd.DataFrame, folds: list[Fold], verb: str
) -> pd.DataFrame:
    """Return each experiment's out-of-fold PDs. All fits share one pool, to keep each core busy."""

    def predict_fold(experiment: Experiment, fold: Fold) -> pd.Series:
        return _predict(_fit(experiment, accounts.iloc[fold[0]]), accounts.iloc[fold[1]])

    def score_predictions(risk: pd.Series) -> float:
        log = an.experiment_log(accounts["default"], {"": risk.loc[accounts.index]}, folds)
        return log["ap"].mean()

    variants = {name: _expand_grid(experiment) for name, experiment in experiments.items()}
    jobs = [partial(predict_fold, v, fold) for v in chain(*variants.values()) for fold in folds]
    results, predictions = _run_jobs(jobs), {}
    for number, (name, experiment) in enumerate(experiments.items(), start=1):
        _report_progress(f"{verb} {number}/{len(experiments)}: {name}, {experiment.change}")
        by_variant = [pd.concat(islice(results, len(folds))) for _ in variants[name]]
        predictions[name] = max(by_variant, key=score_predictions)
    next(results, None)  # lets the pool shut down
    return pd.DataFrame(predictions).loc[accounts.index]


def _expand_grid(experiment: Experiment) -> list[Experiment]:
    return [
        experiment._replace(estimator=clone(experiment.estimator).set_params(**parameters))
        for parameters in ParameterGrid(experiment.grid or {})
    ]


def _run_jobs(jobs: list[Any]) -> Iterator[Any]:
    """Run `jobs` in threads. Each gets one core, so results do not depend on the core count."""
    pools = ThreadpoolController()

    def run_job(job: Callable[[], Any]) -> Any:
        with pools.limit(limits=1, user_api="openmp"):  # OpenMP's limit is per thread
            return job()

    with pools.limit(limits=1), Parallel(-1, prefer="threads", return_as="generator") as parallel:
        yield from parallel(map(delayed(run_job), jobs))


def _fit(experiment: Experiment, accounts: pd.DataFrame, **fit_params: Any) -> Any:
    estimator = clone(experiment.estimator)
    return estimator.fit(accounts[experiment.inputs], accounts["default"], **fit_params)


def _predict(model: Any, accounts: pd.DataFrame) -> pd.Series:
    return pd.Series(model.predict_proba(accounts[model.feature_names_in_])[:, 1], accounts.index)


def _drop_inputs(experiment: Experiment, dropped: set[str]) -> Experiment:
    estimator = clone(experiment.estimator)
    for direction in ("rising", "falling"):
        columns = [column for column in getattr(estimator, direction) if column not in dropped]
        estimator.set_params(**{direction: columns})
    inputs = [column for column in experiment.inputs if column not in dropped]
    return experiment._replace(inputs=inputs, estimator=estimator)


def _tabulate_experiments(experiments: Mapping[str, Experiment]) -> pd.DataFrame:
    table = pd.DataFrame(experiments.values(), pd.Index(experiments, name="id"))
    table = table.drop(columns="grid")
    final_steps = [
        getattr(model, "steps", [("", model)])[-1][1] for model in table.pop("estimator")
    ]
    return table.assign(model=[type(step).__name__ for step in final_steps])


def _report_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
