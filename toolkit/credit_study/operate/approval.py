"""Run a study, and take from it what its model needs in order to work without it."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from credit_study.analysis.bins import round_significant
from credit_study.analysis.columns import get_measured_values, is_measured
from credit_study.analysis.labels import NONE_CODE
from credit_study.intake.book import Intake, load_book
from credit_study.operate import snapshot
from credit_study.operate.approved import IN_FILE, Approved, Estimator, Scorer
from credit_study.operate.export import blurred
from credit_study.operate.snapshot import Performance, Seen, Snapshot, Tally
from credit_study.study import expressions, groups, store
from credit_study.study.config import PRIVATE_FLOOR, Config
from credit_study.study.config_file import load_classifiers
from credit_study.study.features import Codes
from credit_study.study.finished import Study
from credit_study.study.models.disclosure import discloses
from credit_study.study.privacy import Gate, behind, withhold
from credit_study.study.results import Results
from credit_study.study.rows import Rows
from credit_study.study.run import Analysis, run
from credit_study.study.store import Identity

CODE_REACH = 4  # a whole number nearer than this to the codes is taken for another
Parts = Mapping[str, Rows]


def fit(config: Config, folder: Path, source: Identity | pd.DataFrame) -> Study:
    """`source` is a frame or, for the study's own file, its identity from before it is read."""
    classifiers = load_classifiers(config, folder)
    if isinstance(source, Identity):
        intake, identity = load_book(config), source
    else:
        intake = load_book(config, source)
        by_row = pd.util.hash_pandas_object(intake.book.table).to_numpy()
        checksum = hashlib.sha256(by_row.tobytes() + intake.book.bad.tobytes()).hexdigest()
        identity = store.identify(config, folder, checksum)
    analysis = run(intake.book, config, classifiers)
    results = Results.model_validate_json(analysis.results.to_json())  # as `load` will give them
    scorer = _approve(analysis, intake, config, identity)
    info = store.describe(identity, config, results, scorer.approved.policy.facts)
    rows = partial(_scored, scorer, analysis.parts, intake.book.ids)
    return Study(config, results, info, None, rows, partial(Estimator, scorer))


def _scored(scorer: Scorer, parts: Parts, ids: pd.Series | None, part: str) -> pd.DataFrame:
    frame = parts[part].frame
    scores = scorer.model.predict_risk(frame)
    flags = scorer.flags(frame, scores, parts[part].tie_ranks)
    added = {"bad": parts[part].bad, "score": scores, "flagged": flags}
    rows = frame if ids is None else pd.concat([ids.loc[frame.index], frame], axis="columns")
    rows = rows.rename(columns={name: name + IN_FILE for name in added}).assign(**added)
    rows.attrs = {"fingerprint": scorer.approved.fingerprint}
    return rows.rename_axis("row")


def _approve(analysis: Analysis, intake: Intake, config: Config, identity: Identity) -> Scorer:
    choices, book, train = analysis.choices, intake.book, analysis.parts["train"]
    model, case = choices.champion.model, analysis.results.test.in_force
    costs = [config.costs.miss, config.costs.false_alarm] if config.costs else []
    exposures = [one.source for one in choices.policy.exposures]
    deciding = [*model.columns, *expressions.names(config.rule, *costs, *exposures)]
    watched = _watched([*deciding, *config.cash_columns], config)
    seen = {name: _seen(train, name, config, book.codes) for name in watched}
    inputs = analysis.results.inputs
    needed = {*inputs, *config.decision_columns, *config.with_role("audit"), *config.cash_columns}
    summary = _snapshot(analysis, intake, config, seen)
    approved = Approved(
        fingerprint=identity.fingerprint,
        policy=choices.policy,
        baseline=choices.baseline,
        rating_edges=tuple(choices.rating_edges),
        readings={name: how for name, how in intake.readings.items() if name in needed},
        codes={name: tuple(codes) for name, codes in book.codes.items() if name in inputs},
        usual=analysis.reasons.usual,
        good=tuple(intake.good),
        unique_ids=book.ids is not None and book.ids.dropna().is_unique,
        seen=seen,
        snapshot=summary if config.data.public else blurred(summary),
        advice_against=case.advice if case and case.advice != "adopt" else None,
        discloses="" if config.data.public else discloses(model, train.clients),
        versions=identity.versions,
    )
    return Scorer(model, approved, config)


def _watched(names: list[str], config: Config) -> list[str]:
    """The file's columns behind the names. Dates always move on: their features stand for them."""
    dates = set(config.with_role("date"))
    dated = [one for one in config.features if one in names and dates & set(config.sources([one]))]
    return [name for name in config.sources(names) if name not in dates] + dated


def _seen(train: Rows, name: str, config: Config, all_codes: Codes) -> Seen:
    """An amount's range is widened on both sides by the span of its middle 98%, then rounded."""
    values, codes = train.frame[name], all_codes.get(name, ())
    amounts = get_measured_values(values, codes)
    if config.entry(name).role == "category" or not len(amounts):
        places, distinct = pd.factorize(values, sort=True)
        rare = Gate(train.clients, PRIVATE_FLOOR).is_below_floor(places + 1, len(distinct) + 1)[1:]
        return Seen(common=tuple(distinct[~rare]), rare=tuple(distinct[rare]))
    # The very ends are single clients' values, so a private study takes them from ten clients in.
    own = pd.Series(amounts).groupby(train.clients[is_measured(values.to_numpy(), codes)])
    ends = own.min().nsmallest(train.floor).max(), own.max().nlargest(train.floor).min()
    low, high = sorted(ends)
    middle = np.quantile(amounts, [0.01, 0.99]).clip(low, high)
    room = np.ptp(middle) or high - low or abs(high) or 1
    step = 10 ** np.floor(np.log10(room))
    below = [code for code in codes if NONE_CODE < code < low]
    above = [code for code in codes if code > high]
    inner = max(below, default=np.nan) + CODE_REACH
    return Seen(
        common=tuple(codes),
        span=(np.floor((low - room) / step) * step, np.ceil((high + room) / step) * step),
        limits=(np.floor(low / step) * step, np.ceil(high / step) * step),
        size=round_significant(snapshot.typical_size(amounts))[0],
        codes_below=0 if inner - CODE_REACH < 0 <= low else np.minimum(inner, np.floor(low)),
        codes_above=np.maximum(min(above, default=np.nan) - CODE_REACH, np.ceil(high)),
    )


def _snapshot(
    analysis: Analysis, intake: Intake, config: Config, seen: Mapping[str, Seen]
) -> Snapshot:
    choices, rows = analysis.choices, analysis.parts["validation"]
    pricing = choices.scenario.pricing(rows.frame, choices.policy.exposures)
    sample = choices.tuner.validation.repriced(pricing)
    gate, flags = sample.gate, sample.apply_policy(choices.policy, choices.champion.scores)
    scores, binning = choices.champion.scores, Gate(rows.clients, PRIVATE_FLOOR)
    bins, groupings = {}, choices.audit.groupings
    for name, one in seen.items():
        values, coded, codes = rows.frame[name], not one.span, intake.book.codes.get(name, ())
        bins[name] = groups.learn(values, binning, coded=coded, codes=codes, bands=10, most=30)
    tallies = {
        name: [
            tally for tally, _ in snapshot.group_tallies(rows, name, grouping, flags, sample.seed)
        ]
        for name, grouping in groupings.items()
    }
    deciles = round_significant(np.quantile(scores, np.arange(1, 10) / 10), 3)
    edges = binning.merge_small_bins(scores, deciles)
    by_score = np.bincount(np.searchsorted(edges, scores))
    baseline = choices.scenario.baseline_flags(choices.baseline, rows)
    outcome, left_out = withhold(sample.outcome(flags), gate.floor), analysis.results.data.left_out
    in_file = len(intake.book.bad) + np.nansum(list(left_out.values()))
    unsettled = np.nansum([left_out["other"], left_out["blank"]])
    return Snapshot(
        bins=bins,
        inputs=snapshot.profiles(rows, choices.champion.model, config, seen, bins),
        score_edges=tuple(edges),
        score_clients=tuple(by_score * snapshot.count_clients(gate) / len(rows)),
        flagged=Tally.of(behind(sample.behind(flags), flags.mean()), gate),
        groupings=groupings,
        groups=tallies,
        performance=Performance(
            bad=Tally.of(gate.share(rows.bad), gate),
            mean_score=scores.mean(),
            roc_auc=analysis.results.validation.model.roc_auc,
            foretold_auc=snapshot.foretold_auc(scores),
            saving=sample.lead(flags, baseline).share,
            recall=outcome.recall,
            false_alarm_rate=outcome.false_alarm_rate,
        ),
        other_outcomes=left_out["other"] / in_file,
        no_outcome=0 if left_out.get("unripe") else unsettled / in_file,
    )
