"""Every value of every verdict is put into its own words, from results that are set by hand."""

from dataclasses import replace
from typing import get_args

import pytest
from books import loans, study_of
from pages import as_text

from credit_study.report.topics import (
    baselines,
    data,
    explorer,
    fairness,
    lender,
    models,
    money,
    outcome,
    scorecard,
    summary,
    threshold,
)
from credit_study.report.topics import card as model_card
from credit_study.report.words import say
from credit_study.study import results as r
from credit_study.study import verdicts
from credit_study.study.results import Estimate, Lead


def lead(share):
    return Lead(
        share=Estimate(share, share - 0.05, share + 0.05),
        amount=Estimate(1000 * share, 1000 * share - 50, 1000 * share + 50),
    )


WINS, TIES, LOSES = lead(0.2), lead(0.01), lead(-0.2)
GAP = r.GapFacts(column="gender", groups=("F", "M"), ratio=Estimate(1.5, 1.2, 1.9), clear=True)


def cash(over_baseline, over_nobody):
    totals = dict.fromkeys(("model", "baseline"), Estimate(500, 400, 600))
    leads = {"over_baseline": over_baseline.amount, "over_nobody": over_nobody.amount}
    return r.Realised(**totals, **leads, nobody=Estimate(700, 600, 800))


@pytest.fixture(scope="module")
def base():
    book = loans(3000).assign(theirs=lambda book: book["rate"])
    return study_of(
        book,
        public=True,
        columns={"theirs": {"role": "amount"}},
        rule="arrears >= 2",
        exposure="amount",
        benchmark="theirs",
        compare={"column": "gender", "groups": ["F", "M"]},
        experiments=[{"id": "A"}, {"id": "B", "model": "boosting", "settings": {"max_iter": 5}}],
    )


def changed(record, path, value):
    name, _, rest = path.partition("__")
    if isinstance(record, tuple):
        return tuple(
            (changed(item, rest, value) if rest else value) if str(at) == name else item
            for at, item in enumerate(record)
        )
    if isinstance(record, dict):
        return record | {name: changed(record[name], rest, value) if rest else value}
    return record.model_copy(
        update={name: changed(getattr(record, name), rest, value) if rest else value}
    )


def given(study, config=None, **fields):
    """The study with some results replaced: `test__saving=…`, or `flat__advice=…` for its case."""
    results = study.results
    for path, value in fields.items():
        path = path.replace("flat__", "test__cases__count__")
        results = changed(results, path, value)
    return replace(study, results=results, config=study.config.model_copy(update=config or {}))


def each(verdict, words):
    assert set(words) == set(get_args(verdict) or verdict), "a verdict has no test"
    return pytest.mark.parametrize(("value", "words"), words.items())


@pytest.mark.parametrize(
    ("found", "advice"),
    [
        (([TIES, WINS, WINS],), "keep"),
        (([LOSES, WINS, WINS],), "keep"),
        (([WINS, TIES, TIES],), "blanket"),
        (([WINS, WINS, TIES],), "constant"),
        (([WINS] * 3,), "adopt"),
        (([WINS] * 3, cash(WINS, WINS)), "adopt"),
        (([WINS] * 3, cash(TIES, WINS)), "cash"),
        (([WINS] * 3, cash(WINS, LOSES)), "cash"),
    ],
)
def test_advice(found, advice):
    leads, *realised = found
    assert verdicts.advice([one.amount for one in leads], *realised) == advice


@each(
    r.Advice,
    {
        "adopt": "Flag the loans whose estimated risk is",
        "keep": "Keep to today’s rule.",
        "blanket": "Do without the model.",
        "constant": "not clearly better than a list that gives every loan the same score",
        "cash": "In cash, it does no better than flagging nobody.",
        "unpriced": "as a working threshold.",
    },
)
def test_advice_is_in_the_summary_and_the_model_card(base, value, words):
    study = given(base, flat__advice=value, flat__realised=cash(WINS, LOSES))
    if value == "unpriced":
        study = given(study, {"costs": None, "exposure": None}, test__cases={})
    assert words in outcome.recommendation(study) and words in model_card.evaluation(study)


@each(
    r.PricedBy,
    {"count": "list by risk", "exposure": "list by expected loss", "hedged": "hedged list"},
)
def test_one_list_is_in_force_everywhere(base, value, words):
    advice = f"test__cases__{value}__advice"
    study = given(base, test__priced_by=r.PricedBy(value), **{advice: "adopt"})
    case, card = study.results.test.cases[value], model_card.evaluation(study)
    said = outcome.tested(study)
    assert f"the {words} is {case.over_baseline.share:.0%} cheaper" in said and said in card
    assert f"Recall is {case.recall:.1%}" in card
    assert f"{words} costs {case.cost:,.0f}," in outcome.results(study).finding
    assert f"reach {case.recall:.0%} of" in outcome.recommendations(study)
    assert words in summary.chart(study).finding and words in as_text(summary.key_figures(study))
    by_threshold = value == "count"
    assert (f"Use the {words}." in outcome.recommendation(study)) != by_threshold
    assert ("The threshold is" in model_card.model(study)) == by_threshold
    assert "Keep to" in outcome.recommendation(given(study, **{advice: "keep"}))


@pytest.mark.parametrize(
    ("leads", "regret", "words"),
    [
        ((WINS, WINS), 0.1, "beats today’s rule under all two pricings"),
        ((WINS, TIES), 0.29, "under one of the two pricings, and clearly loses under none"),
        ((WINS, LOSES), 0.5, "under one of the two pricings, but loses under one"),
        ((TIES, LOSES), 0.5, "under any of the two pricings, and loses under one"),
        ((TIES, TIES), 0.29, "under any of the two pricings."),
    ],
)
def test_a_list_holds_up_only_if_it_is_surely_ahead_under_every_pricing(base, leads, regret, words):
    savings = {"hedged": leads, "by_risk": (TIES, TIES), "by_expected_loss": (LOSES, lead(0.3))}
    ledger = tuple(
        r.Entry(list=name, pricing=pricing, cost=1, saving=one.share)
        for name, own in savings.items()
        for pricing, one in zip(("count", "exposure"), own, strict=True)
    )
    study = given(base, test__ledger=ledger)
    assert verdicts.standing(study.results.test, "hedged").regret == pytest.approx(regret)
    for said in (outcome.headline(study), money.verdict(study)):
        assert words in said.rpartition("list")[2]


FOUND = {
    "chance": ({"test__model__roc_auc": Estimate(0.52, 0.48, 0.56)}, "better than chance"),
    "too good": ({"test__model__roc_auc": Estimate(0.95, 0.9, 0.97)}, "rare in credit risk"),
    "one input": (
        {"test__without_input": r.WithoutInput(column="rate", roc_auc=0.55, lead=TIES)},
        "One input, rate, brings most",
    ),
    "not calibrated": ({"calibration__verdict": "off"}, "are not calibrated"),
    "band understated": ({"test__ratings__1__fit": "understated"}, "in rating band 2 (scores"),
    "benchmark wins": ({"test__benchmark__lead": LOSES.share}, "ranks better than the model"),
    "short rule wins": ({"flat__over_short_rule": LOSES}, "A short rule with no model does"),
    "challenger wins": ({"finalists__B__lead": WINS}, "is 20% cheaper than the chosen model"),
}


@each(r.Concern, FOUND)
def test_a_concern_is_raised_and_is_in_the_summary_and_the_model_card(base, value, words):
    def raised(found):
        return verdicts.concerns(found.test, found.calibration.verdict, found.finalists.values())

    study = given(base, **words[0])
    assert set(raised(study.results)) - set(raised(base.results)) == {value}
    study = given(study, test__concerns=(value,))
    assert words[1] in outcome.recommendation(study) and words[1] in model_card.evaluation(study)


@each(
    r.Side,
    {
        "above": (WINS, "is 20% cheaper than", "saves 20%", "beats", "earned 200 more"),
        "unclear": (TIES, "could be chance", "no clear saving", "cannot tell", "about the same"),
        "below": (LOSES, "costs 20% more than", "costs 20% more", "loses to", "200 less"),
    },
)
def test_a_comparison_claims_only_what_its_interval_can(base, value, words):
    found, flat, short, benchmark, realised = words
    assert found.side is value
    assert flat in outcome.tested(given(base, flat__over_baseline=found))
    against_rule = given(base, flat__over_short_rule=found, flat__short_rule_lead=lead(0.5))
    assert flat in baselines.short_rule_verdict(against_rule)
    assert short in say(base, "common.saving", share=found.share)
    fair = given(base, test__benchmark__lead=found.share, test__benchmark__repeated_by=())
    assert benchmark in lender.benchmark_verdict(fair)
    unfair = lender.benchmark_verdict(given(fair, test__benchmark__repeated_by=("rate", "term")))
    assert "reads rate and term, which repeat that score" in unfair and "beats" not in unfair
    assert realised in say(given(base, flat__realised=cash(found, found)), "lender.cash_verdict")
    challenger = models.challenger_verdict(given(base, finalists__B__lead=found))
    assert ("is 20% cheaper than the champion" in challenger) == (value == "above")


@pytest.mark.parametrize(("price", "said"), [(lead(0.4), True), (WINS, False)])
def test_the_moral_is_drawn_only_if_the_price_outweighs_the_model(base, price, said):
    models = dict.fromkeys(("test__over_reference", "flat__over_short_rule"), WINS)
    study = given(
        base,
        **models,
        test__cases__exposure__over_short_rule=WINS,
        test__cases__exposure__over_by_risk=price,
    )
    assert ("more than the choice of model" in money.model_or_price(study)) == said


@each(
    r.Side, {"unclear": "no clear difference", "below": "clearly higher", "above": "clearly lower"}
)
def test_the_gap_under_the_hedged_list(base, value, words):
    change = {"unclear": TIES, "below": LOSES, "above": WINS}[value].share
    hedged = {"test__cases__hedged__gap_change": change, "test__cases__hedged__ratio": GAP.ratio}
    gap = {"fairness__verdict": "gap", "fairness__compared": GAP}
    study = given(base, **hedged, **gap, test__priced_by=r.PricedBy.HEDGED)
    assert f"under the list by risk, which is {words}." in fairness.verdict(study)
    assert "under the hedged list: good loans are flagged 1.50" in fairness.brief(study)


@pytest.mark.parametrize(("advice", "expected"), [("adopt", 0), ("keep", 1)])
def test_the_explorer_says_when_it_opens_on_the_opposite_verdict(base, advice, expected):
    grid = tuple(
        one.model_copy(update={"advice": "adopt"}) for one in base.results.explorer["count"]
    )
    panel = explorer.explorer(given(base, explorer__count=grid, flat__advice=advice))
    assert panel.html.count("reaches the opposite verdict") == expected


def test_a_withheld_challenger_is_still_a_concern(base):
    withheld = Lead(share=r.UNDEFINED, amount=r.UNDEFINED)
    study = given(base, finalists__B__lead=withheld, test__concerns=("challenger wins",))
    assert "another model does better" in outcome.recommendation(study)
    assert not models.challenger_verdict(study)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"short_rules__count": ()}, "No rule of a few conditions was found"),
        ({"flat__short_rule_lead": TIES}, "is 1% cheaper than today’s rule, which could be chance"),
        (
            {"flat__over_short_rule": TIES},
            "gets 50% of what the list by risk gains. The rest could",
        ),
        ({"flat__over_short_rule": WINS}, "lead on that rule is more than chance"),
        ({"flat__over_short_rule": LOSES}, "gains as much as"),
    ],
)
def test_whether_a_model_is_needed(base, changes, words):
    leads = {"flat__short_rule_lead": WINS, "flat__over_baseline": lead(0.4)}
    study = given(base, flat__advice="adopt", **leads | changes)
    assert words in baselines.short_rule_share(study)


@each(
    r.PolicyKind,
    {
        "break-even": "the break-even point",
        "search": "the cheapest on the validation rows",
        "f2": "where F2 is highest",
        "fixed": "as the study’s settings say",
        "capacity": "the capacity of 15% allows",
        "own": "outweighs its expected gain",
        "illustration": "No threshold is recommended",
    },
)
def test_where_the_threshold_came_from(base, value, words):
    assert words in threshold.verdict(given(base, {"capacity": 0.15}, policy__kind=value))


@each(r.Calibrated, {"calibrated": "are calibrated", "off": "not calibrated", "unclear": "too few"})
def test_calibration(base, value, words):
    assert words in threshold.calibration_verdict(given(base, calibration__verdict=value))


@each(
    r.Fit,
    {
        "holds": "holds in all",
        "understated": "risk understated",
        "overstated": "risk overstated",
        "unknown": "whose figures can be shown",
    },
)
def test_rating_bands(base, value, words):
    sound = tuple(band.model_copy(update={"fit": "holds"}) for band in base.results.test.ratings)
    study = given(base, test__ratings=sound, test__ratings__0__fit=value)
    assert words in as_text(scorecard.ratings(study))


@each(
    r.Audit,
    {
        "not audited": "was not checked",
        "too small": "too small to compare",
        "no gap": "No gap was found by gender:",
        "gap": "flagged 1.50 times as often where gender is F as where gender is M",
    },
)
def test_the_audit(base, value, words):
    study = given(base, fairness__verdict=value, fairness__compared=GAP, flat__ratio=GAP.ratio)
    assert words in fairness.verdict(study)


def test_a_gap_that_the_test_does_not_confirm_and_a_column_never_compared(base):
    study = given(base, fairness__verdict="gap", fairness__compared=GAP, fairness__columns=("x",))
    said = fairness.verdict(given(study, flat__ratio=Estimate(1.1, 0.9, 1.3)))
    assert "does not confirm the gap of 1.50" in said and "by gender are too small" in said


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"flat__ratio": r.UNDEFINED}, "the test rows give no ratio"),
        ({"fairness__base": "other"}, "That is with a fairness option"),
        ({"fairness__compared": None, "fairness__widest": GAP}, "There is a gap by gender. On the"),
    ],
)
def test_the_other_ways_that_a_gap_comes_out(base, changes, words):
    study = given(base, **{"fairness__verdict": "gap", "fairness__compared": GAP} | changes)
    for passage in (fairness.verdict, fairness.brief, model_card.fairness):
        assert words in passage(study)


def test_a_proxy_that_is_a_category(base):
    rate = Estimate(0.3, 0.2, 0.4)
    spread = tuple(
        r.ProxyInGroup(
            group=name, share=share, quartiles=None, whole=rate, inside=rate, outside=rate
        )
        for name, share in (("F", 0.6), ("M", 0.1))
    )
    proxy = r.Proxy(column="purpose", explained=0.5, cut=None, value="Car", spread=spread)
    study = given(base, fairness__compared=GAP, fairness__proxy=proxy)
    assert "it is Car in 60% of cases where gender is F" in fairness.proxy_verdict(study)
    assert "by itself give 50% of the gap." in fairness.proxy_verdict(study)
    whole = fairness.proxy_verdict(given(study, fairness__proxy__explained=1.7))
    assert "by itself give the whole gap, or more." in whole
    assert "The closest proxy for gender is purpose" in as_text(fairness.proxy(study), draw=True)


@pytest.mark.parametrize(
    ("price", "words"),
    [
        (WINS, "no price at all"),
        (TIES, "no price that"),
        (lead(-0.02), "from nothing"),
        (LOSES, "20% more"),
        (Lead(share=r.UNDEFINED, amount=r.UNDEFINED), "its price is withheld"),
    ],
)
def test_every_remedy_and_its_price(base, price, words):
    first = base.results.fairness.options[0]
    options = tuple(
        first.model_copy(
            update={"kind": kind, "ratio": Estimate(1.7 - at / 10, 1, 2), "lead": price}
        )
        for at, kind in enumerate(get_args(r.Remedy))
    )
    proxy = r.Proxy(column="rate", explained=0.9, cut=5, value=None, spread=())
    study = given(base, fairness__compared=GAP, fairness__options=options, fairness__proxy=proxy)
    assert words in fairness.price(study)
    assert "Without rate, the ratio goes from 1.70 to 1.60." in fairness.price(study)
    assert len({line[0] for line in fairness.options(study).cells()}) == len(get_args(r.Remedy))


@each(
    r.Decision,
    {
        "champion": "Champion",
        "reference": "Reference",
        "baseline": "Baseline",
        "barred": "Barred",
        "challenger": "Challenger",
        "not chosen": "Higher loss",
    },
)
def test_the_log_s_decisions(base, value, words):
    reason = "not additive" if value == "challenger" else "worse"
    study = given(base, experiments__1__decision=value, experiments__1__reason=reason)
    assert any(line[0][0] == "B" and words in line[-1][0] for line in models.log(study).cells())


@each(
    r.Why,
    {
        "best": "scores best in cross-validation",
        "simpler": "by no more than noise",
        "named": "settings name it",
        "baseline": "Baseline",
        "sensitive": "Barred: personal facts",
        "not additive": "Challenger",
        "no directions": "No directions",
        "no simpler": "No simpler",
        "worse": "Higher loss",
    },
)
def test_the_log_s_reasons(base, value, words):
    special = {"sensitive": "barred", "baseline": "baseline"}
    decision = special.get(value, "not chosen")
    reasons = dict.fromkeys(("experiments__0__reason", "experiments__1__reason"), value)
    study = given(base, **reasons, experiments__1__decision=decision)
    assert words in models.champion_verdict(study) + as_text(models.log(study))


@each(r.Criterion, {"log_loss": "lowest log loss", "f2": "highest F2"})
def test_the_criterion(base, value, words):
    assert words in models.selection_rule(given(base, criterion=value))


@pytest.mark.parametrize(
    ("loss", "words"),
    [
        ((0.36,) * 5, "improves"),
        ((0.44,) * 5, "worsens"),
        ((0.3, 0.5, 0.3, 0.5, 0.3), "cannot tell"),
    ],
)
def test_a_step(base, loss, words):
    study = given(
        base, experiments__0__folds__log_loss=(0.4,) * 5, experiments__1__folds__log_loss=loss
    )
    assert words in models.compared(study, "B", "A", "This")


@each(r.Baseline, {"rule": "today’s rule", "nobody": "flagging nobody", "everybody": "everybody"})
def test_the_baseline(base, value, words):
    assert words in outcome.tested(given(base, baseline=value))


@each(
    r.Order, {"higher is worse": "a higher", "lower is worse": "a lower", "by bad rate": "not sort"}
)
def test_a_benchmark_s_order_and_its_codes(base, value, words):
    study = given(base, test__benchmark__order=value, test__benchmark__no_score=("0", "9999"))
    assert words in lender.benchmark_detail(study) and "0 or 9999" in lender.benchmark_detail(study)


@each(
    r.LeakSign,
    {
        "alone": "AUC of 0.95 on its own",
        "pair": "when divided by amount",
        "pure": "almost always bad",
        "later": "later than amount",
        "part": "adds up",
        "word": "Its name says",
        "sibling": "named like amount",
    },
)
def test_a_leak(base, value, words):
    study = given(base, leaks=(r.Leak(column="term", sign=value, value=0.95, other="amount"),))
    assert words in as_text(data.leaks(study)) and "suspects 1 column," in data.leak_verdict(study)


@each(
    r.LeftOut,
    {
        "blank": "no outcome",
        "other": "neither bad nor good",
        "undated": "no date",
        "unripe": "still open",
        "later": "dated after",
    },
)
def test_rows_left_out(base, value, words):
    for rows, counted in ((1, "1 row "), (float("nan"), "a few rows")):
        said = data.overview(given(base, data__left_out={value: rows}))
        assert words in said and counted in said


def test_a_sentence_with_a_withheld_figure_is_left_out(base):
    whole = threshold.verdict(base)
    cut = threshold.verdict(given(base, validation__model__recall=r.UNDEFINED))
    assert whole.startswith(cut) and "catches" in whole and "catches" not in cut


def test_a_short_rule_that_acts_on_nobody_is_not_on_the_first_page(base):
    study = given(base, {"exposure": None}, test__by_exposure=None)
    assert "Short rule" in as_text(summary.chart(study))
    assert "hort rule" not in as_text(summary.chart(given(study, short_rules__count=())))


@pytest.mark.parametrize(("by_risk", "said"), [((WINS, WINS), True), ((WINS, LOSES), False)])
def test_a_list_in_force_that_gains_nothing_on_the_list_by_risk_is_said_to(base, by_risk, said):
    ledger = tuple(
        r.Entry(list=name, pricing=pricing, cost=1, saving=one.share)
        for name, own in {"hedged": (TIES, WINS), "by_risk": by_risk}.items()
        for pricing, one in zip(("count", "exposure"), own, strict=True)
    )
    hedged = {"test__priced_by": r.PricedBy.HEDGED, "test__cases__hedged__advice": "adopt"}
    text = outcome.recommendation(given(base, test__ledger=ledger, **hedged))
    assert ("the list by risk saves at least as much under every pricing" in text) == said
