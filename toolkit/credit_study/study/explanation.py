"""Open the champion up: each input's effect, its importance, and the reasons that it gives."""

import numpy as np
import pandas as pd

from credit_study.analysis.bins import round_significant
from credit_study.analysis.columns import get_measured_values
from credit_study.analysis.labels import NONE_CODE
from credit_study.analysis.metrics import compute_auc
from credit_study.study import groups
from credit_study.study import results as r
from credit_study.study.choices import Choices
from credit_study.study.config import Config, Dictionary
from credit_study.study.features import Codes, with_features
from credit_study.study.models.fitted import Model
from credit_study.study.privacy import Gate
from credit_study.study.reasons import Reasons, top_reasons, usual_ranges
from credit_study.study.rows import Rows
from credit_study.study.sample import Sample
from credit_study.study.threshold import Candidate

MOST_ROWS = 20_000  # enough to draw a picture from
MOST_EFFECTS, MOST_SHUFFLED, SHUFFLES = 24, 12, 3


def reasons_of(model: Model, train: Rows, dictionary: Dictionary, codes: Codes) -> Reasons:
    frame = train.at_most(5000).frame
    usual = usual_ranges(frame, model.explain(frame)[1], dictionary, codes)
    return Reasons(dictionary, model.columns, codes, usual)


def effects(model: Model, train: Rows, config: Config, codes: Codes) -> tuple[r.Effect, ...]:
    """Mean contribution by band or value, for the inputs that move the score most."""
    rows = train.at_most(MOST_ROWS)
    points, gate = model.explain(rows.frame)[1], rows.gate
    directions, found = {term.column: term.direction for term in model.terms}, []
    for name in points.abs().mean().nlargest(MOST_EFFECTS).index:
        values, coded = rows.frame[name], config.entry(name).role == "category"
        own_codes = codes.get(name, ())
        grouping = groups.learn(values, gate, coded=coded, codes=own_codes, bands=12, most=12)
        grouped = grouping.apply(values, gate)
        means = points[name].groupby(grouped.places).agg(["size", "mean"]).to_numpy()
        bins = tuple(
            r.EffectBin(**dict(group), rows=size, effect=effect)
            for group, (size, effect) in zip(grouped.groups, means, strict=True)
        )
        found.append(r.Effect(column=name, direction=directions[name], bins=bins))
    return tuple(found)


def importance(choices: Choices, reasons: Reasons) -> tuple[r.Importance, ...]:
    """Permutation importance: the AUC lost when a reason group's columns are shuffled together."""
    sample, champion = choices.tuner.validation, choices.champion.recipe.id
    rows, random = sample.rows.at_most(MOST_ROWS), np.random.default_rng(sample.seed)
    forests = [id for id, one in choices.finalists.items() if one.recipe.spec.model == "forest"]
    models = {id: one.model for id, one in choices.finalists.items() if id in (champion, *forests)}
    weights = reasons.points(models[champion].explain(rows.at_most(2000).frame)[1]).abs().mean()
    members = Reasons(reasons.dictionary, list(rows.frame), reasons.codes, {}).groups
    intact = {
        id: compute_auc(rows.bad, model.predict_risk(rows.frame)) for id, model in models.items()
    }
    found = []
    for name in weights.nlargest(MOST_SHUFFLED).index:
        loss = dict.fromkeys(models, 0.0)
        for _ in range(SHUFFLES):
            order = random.permutation(len(rows))
            frame = rows.frame.assign(**{c: rows.frame[c].array[order] for c in members[name]})
            for id, model in models.items():
                shuffled = compute_auc(rows.bad, model.predict_risk(frame))
                loss[id] += (intact[id] - shuffled) / SHUFFLES
        found.append(r.Importance(group=name, loss=loss))
    return tuple(sorted(found, key=lambda entry: -entry.loss[champion]))


def reason_audit(candidate: Candidate, sample: Sample, reasons: Reasons) -> r.ReasonAudit | None:
    """How many flagged rows get a reason, and which comes first."""
    if not candidate.flags.any() or not sample.gate.allows(sample.rows.bad, candidate.flags):
        return None
    flagged = sample.rows.take(np.flatnonzero(candidate.flags)).at_most(MOST_ROWS)
    points = reasons.points(candidate.model.explain(flagged.frame)[1])
    wordings, gate = reasons.wordings(flagged.frame), flagged.gate
    given = top_reasons(points, wordings)

    leading = {group: own for at, group in enumerate(points) if (own := given[:, 0] == at).any()}
    first = {group: gate.share(own) for group, own in leading.items() if gate.allows(own)}
    return r.ReasonAudit(
        rows=len(flagged),
        with_reason=gate.share(given[:, 0] >= 0),
        mean_reasons=(given >= 0).sum(axis=1).mean(),
        first=dict(sorted(first.items(), key=lambda item: item[1], reverse=True)),
    )


def worked_example(
    candidate: Candidate, sample: Sample, ids: pd.Series | None, reasons: Reasons
) -> r.Example:
    """A real flagged row if the data is public, and otherwise one made up from typical values."""
    dictionary, rows, real = reasons.dictionary, sample.rows, sample.gate.is_public
    listed = max(candidate.flags.sum(), 5 * sample.gate.floor)
    top = np.lexsort([-candidate.scores, ~candidate.flags])[:listed]
    place, sources = top[len(top) // 4], dictionary.sources(candidate.model.columns)
    frame = rows.frame.iloc[[place]][sources]
    if not real:
        like, gate = rows.frame.iloc[top], sample.gate.select_rows(top)
        typical = {name: [_typical(like[name], reasons, gate)] for name in sources}
        frame = pd.DataFrame(typical).astype(frame.dtypes)
    frame = with_features(frame, dictionary, reasons.codes)
    base, contributions = candidate.model.explain(frame)
    points, wordings = reasons.points(contributions), reasons.wordings(frame)
    places = [at for at in top_reasons(points, wordings)[0] if at >= 0]
    given = [r.GivenReason(group=points.columns[at], wording=int(wordings[0, at])) for at in places]
    values = frame.select_dtypes(exclude="datetime").astype(object).iloc[0]
    for name, codes in reasons.codes.items():
        if name in values and values[name] in (*codes, NONE_CODE):
            values[name] = None
    return r.Example(
        real=real,
        id=ids.iloc[place] if real and ids is not None and pd.notna(ids.iloc[place]) else None,
        bad=rows.bad[place] if real else None,
        score=candidate.model.predict_risk(frame)[0],
        base=base,
        points=points.iloc[0].sort_values(ascending=False).to_dict(),
        reasons=tuple(given),
        values={name: None if pd.isna(value) else value for name, value in values.items()},
    )


def _typical(values: pd.Series, reasons: Reasons, gate: Gate) -> object:
    name = str(values.name)
    role = reasons.dictionary.columns[name].role
    if role == "date":
        return values.median().replace(day=1).normalize() if values.notna().all() else None
    amounts = get_measured_values(values, reasons.codes.get(name, ()))
    if role == "amount" and len(amounts) > len(values) / 2:
        return round_significant(np.median(amounts))[0]
    return next(iter(groups.by_value(values, gate, most=1).levels), None)
