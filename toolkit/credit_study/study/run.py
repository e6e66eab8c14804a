"""Run a study once, in the order that keeps the test rows out of every choice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from credit_study import analysis as an
from credit_study.analysis.metrics import compute_auc
from credit_study.analysis.models.terms import Additive
from credit_study.analysis.verdicts import judge_calibration
from credit_study.study import explanation, plan, profile, sensitivity, verdicts
from credit_study.study.calibration import calibration
from credit_study.study.choices import Choices
from credit_study.study.config import Config
from credit_study.study.decision import Scenario
from credit_study.study.features import recoded, with_features
from credit_study.study.lists import Lists, scored
from credit_study.study.messages import notice
from credit_study.study.models.card import describe_card
from credit_study.study.models.specification import specification
from credit_study.study.privacy import Gate, withhold
from credit_study.study.reasons import Reasons
from credit_study.study.register import ListRegister
from credit_study.study.results import Card, Finalist, Part, Results
from credit_study.study.rows import Book, Rows
from credit_study.study.sample import Sample
from credit_study.study.short_rules import describe_rule
from credit_study.study.threshold import Candidate, Tuner, thresholds, trace_curve
from credit_study.study.ties import draw_tie_ranks


@dataclass(frozen=True)
class Analysis:
    """The results, which may be published, and what lies behind them, which may not."""

    results: Results
    choices: Choices
    reasons: Reasons
    parts: Mapping[str, Rows]  # train, validation and test


def run(book: Book, config: Config, classifiers: Mapping[str, Callable[..., Any]]) -> Analysis:
    """`classifiers` holds the user's own model functions, under their names in study.yml."""
    with threadpool_limits(1):  # sums in a fixed order give the same result on any machine
        scenario, parts = Scenario(config), _parts(book, config)
        validation, test = (_make_sample(parts[name], scenario) for name in ("validation", "test"))
        recipes, tuner = plan.make_recipes(book, config, classifiers), Tuner(validation, scenario)
        inputs = plan.allowed_inputs(book, config)
        choices = Choices(tuner, recipes, inputs, book.codes, parts["train"], book.split.folds)
        notice("Weighing the evidence")
        return _weigh(book, parts, choices, test)


def _make_sample(rows: Rows, scenario: Scenario) -> Sample:
    config, pricing = scenario.config, scenario.pricing(rows.frame)
    sample = Sample.of(rows, pricing, config.seed)
    if config.data.public:
        return sample
    register = ListRegister(rows.gate, rows.bad, pricing, by_exposure=bool(config.exposure))
    return replace(sample, register=register)


def _weigh(book: Book, parts: Mapping[str, Rows], choices: Choices, test: Sample) -> Analysis:
    config, train, validation = choices.scenario.config, parts["train"], choices.tuner.validation
    champion, scores, audit = choices.champion, choices.champion.scores, choices.audit
    gate, model = Gate(book.clients, config.data.floor), champion.model
    lists = Lists(validation.audited(audit.gap), scores, choices)
    lists.publish()
    # In a private study, the earlier of two similar lists is the one that is published.
    assumptions = sensitivity.assumptions(lists)
    marks = thresholds(validation, scores, config.capacity)
    calibrated = calibration(validation, scores)
    cost_ratios = sensitivity.cost_ratios(lists)
    finalists = {id: _finalist(one, choices, train) for id, one in choices.finalists.items()}
    explorer = sensitivity.explorer(lists)
    marks = marks.model_copy(update={"curve": trace_curve(validation, scores, config.capacity)})

    def measured(sample: Sample, places: np.ndarray) -> Part:
        risk = model.predict_risk(sample.rows.frame)
        lists = Lists(sample.audited(audit.gap, audit.groupings), risk, choices)
        lists.publish()
        part = lists.measure(None if book.dates is None else book.dates[places])
        concerns = verdicts.concerns(part, calibrated.verdict, finalists.values())
        return part.model_copy(update={"concerns": concerns})

    on_validation = measured(validation, book.split.validation)
    in_force = replace(champion, policy=choices.policy, flags=lists.in_force)
    pictured = train.at_most(200_000)
    reasons = explanation.reasons_of(model, pictured, config, book.codes)
    reason_audit = explanation.reason_audit(in_force, validation, reasons)
    curves = model if isinstance(model, Additive) and not model.is_card else None
    ids = None if book.ids is None else book.ids.iloc[book.split.validation]
    columns = [name for name in plan.allowed_inputs(book, config) if name in config.columns]
    facts = [choices.scenario.facts(part.frame) for part in parts.values()]
    card = _card(choices, train, test.rows)
    results = Results(
        data=profile.checks(book, config, gate),
        split=profile.split_facts(book, choices.compared_on, gate),
        leaks=book.leaks,
        exploration=profile.exploration(pictured, columns, config, book.codes, card),
        criterion=config.criterion,
        experiments=choices.log,
        finalists=finalists,
        champion=champion.recipe.id,
        reference=choices.reference.recipe.id,
        inputs=tuple(config.sources(model.columns)),
        used=tuple(model.columns),
        baseline=choices.baseline,
        blanket=choices.blanket,
        threshold=on_validation.model.threshold,
        policy=champion.policy.facts,
        short_rules={by: describe_rule(rule, facts) for by, rule in choices.short_rules.items()},
        validation=on_validation,
        test=measured(test, book.split.test),
        thresholds=marks,
        calibration=calibrated,
        cost_ratios=cost_ratios,
        assumptions=assumptions,
        segments=sensitivity.segments(lists),
        effects=explanation.effects(model, train, config, book.codes),
        scorecard=card,
        specification=specification(curves) if curves else None,
        importance=explanation.importance(choices, reasons),
        reasons={"model": reason_audit} if reason_audit else {},
        example=explanation.worked_example(in_force, validation, ids, reasons),
        fairness=choices.fairness,
        explorer=explorer,
    )
    return Analysis(withhold(results, gate.floor), choices, reasons, parts)


def _parts(book: Book, config: Config) -> dict[str, Rows]:
    columns = {name: recoded(book.table[name], config.columns[name].recode) for name in book.table}
    table, parts = book.table.assign(**columns), {}
    floor, tie_ranks = config.data.floor, draw_tie_ranks(book.ids, len(table), config.seed)
    for name, rows in book.split.parts.items():
        frame = with_features(table.iloc[rows], config, book.codes)
        parts[name] = Rows(frame, book.bad[rows], book.clients[rows], floor, tie_ranks[rows])
    return parts


def _card(choices: Choices, train: Rows, test: Rows) -> Card | None:
    """The champion's, with its cut-off if one threshold decides; or else the best card."""
    decides = choices.policy.facts.one_threshold
    for one in (choices.champion, *choices.finalists.values()):
        if isinstance(one.model, Additive) and one.model.is_card:
            threshold = choices.policy.threshold if decides and one is choices.champion else None
            return describe_card(one.recipe.id, one.model, train, test, threshold)
    return None


def _finalist(one: Candidate, choices: Choices, train: Rows) -> Finalist:
    validation, fitted = choices.tuner.validation, train.at_most(explanation.MOST_ROWS)
    errors = an.calibration(validation.rows.bad, one.scores, clients=validation.rows.clients)
    shap = {}
    if one.recipe.spec.booster:
        contributions = one.model.explain(validation.rows.at_most(2000).frame)[1]
        shap = contributions.abs().mean().sort_values(ascending=False).to_dict()
    return Finalist(
        **dict(scored(validation, one, one.scores)),
        train_auc=compute_auc(fitted.bad, one.model.predict_risk(fitted.frame)),
        calibrated=judge_calibration(*errors),
        lead=validation.priced_lead(one.flags, choices.champion.flags),
        shap=shap,
    )
