champion_verdict: |
  {% set champion = results.experiment(results.champion) %}
  The chosen model, or *champion*, is {{ say('common.a_model', entry=champion) }}.
  It uses {{ results.used | length | counted("input") }}{{ ", and scores best in cross-validation among the models that may be chosen" if champion.reason == "best" else "" }}.
  {% if champion.reason == "named" %}
  The study’s settings name it.
  {% elif champion.reason == "simpler" %}
  A more complex model scores a little better in cross-validation, but by no more than noise.
  {% endif %}
  {% if champion.directed and champion.additive %}
  {% set free = results.effects | selectattr("direction", "eq", "free") | map(attribute="column") | map("role", config) | select("eq", "amount") | list %}
  {% set peaked = results.effects | rejectattr("direction", "in", ["free", "rising", "falling"]) | list %}
  {% if free or peaked %}
  Some of its inputs’ effects are *monotone*, or may turn only once, so that they cannot wander with the noise.
  {% else %}
  Each amount’s effect is *monotone*: as the amount grows, the risk can move only one way.
  {% endif %}
  {% endif %}

selection_rule: |
  {% set directed = results.experiments | selectattr("directed") | selectattr("additive") | rejectattr("decision", "eq", "barred") | list %}
  {{ "A fixed rule picks the champion" if config.champion in ["auto", "best"] else "Unless the settings name one, a fixed rule picks the champion" }}, and no cost enters it.
  {% if results.criterion == "f2" %}
  It takes the highest F2 over the {{ results.split.folds }} folds,
  {% else %}
  It takes the lowest *log loss*, the usual measure of how far probabilities miss the outcomes, over the {{ results.split.folds }} folds,
  {% endif %}
  among the additive models{{ " with directions" if directed else "" }}{{ " and the boosters" if config.champion == "best" else "" }}.
  A simpler model wins if it is within one standard error of the best.

compared: |
  {% set gain = results.experiment(id).folds.gain(results.experiment(other).folds, results.criterion) %}
  {% set measure = "F2" if results.criterion == "f2" else "log loss" %}
  {% if gain.side() == "above" %}
  {{ what }} improves {{ measure }} by {{ gain | percent(1) }}.
  {% elif gain.side() == "below" %}
  {{ what }} worsens {{ measure }} by {{ (-gain) | percent(1) }}.
  {% else %}
  {{ what }} changes {{ measure }} by {{ gain | abs | percent(1) }}, which the folds cannot tell from nothing.
  {% endif %}

challenger_verdict: |
  {% set ids = results.experiments | selectattr("decision", "eq", "challenger") | map(attribute="id") | select("in", results.finalists) | list %}
  {% if ids and study.priced %}
  {% set shown = results.finalists.items() | selectattr(0, "in", ids) | selectattr("1.lead.amount", "known") | list %}
  {% set best = shown | max(attribute="1.lead.amount") if shown else none %}
  {% if best and best[1].lead.side == "above" %}
  On the validation rows and {{ say('common.prices.count') }}, the best challenger,
  “{{ say('common.change', id=best[0]) }}”, {{ say('common.beats', lead=best[1].lead, other="the champion") }}.
  {% elif best or "challenger wins" not in test.concerns %}
  No challenger {{ "whose figures can be shown " if best and shown | length < ids | length else "" }}beats the champion beyond noise on the validation rows.
  {% endif %}
  {% elif ids %}
  {% set best = results.finalists.items() | selectattr(0, "in", ids) | max(attribute="1.roc_auc") %}
  The best challenger, “{{ say('common.change', id=best[0]) }}”, has a validation AUC of {{ best[1].roc_auc | number(3) }},
  beside the champion’s {{ validation.model.roc_auc | number(3) }}.
  {% endif %}

class_weight: |
  {% for entry in results.experiments if entry.class_weight and entry.id in results.finalists and entry.against in results.finalists %}
  {% set weighted, plain = results.finalists[entry.id], results.finalists[entry.against] %}
  Weighting the {{ w.bad }} by the class ratio takes validation F2 from {{ plain.f2 | number(3) }} to {{ weighted.f2 | number(3) }},
  and the mean score from {{ plain.mean_score | percent(1) }} to {{ weighted.mean_score | percent(1) }}, against a {{ w.rate }} of {{ plain.bad_rate | percent(1) }}.
  {% if weighted.calibrated == "off" %}
  The weighted scores can no longer be read as probabilities.
  {% endif %}
  {% endfor %}

log:
  finding: Of {{ results.experiments | length | counted("experiment") }} on the same folds, “{{ say('common.change', id=results.champion) }}” is chosen.
  note: |
    Means over the {{ results.split.folds }} folds of the train rows.
    The bars show how far each model’s {{ "F2" if results.criterion == "f2" else "log loss" }} is behind the best.
    AP is average precision.
    {% if study.priced %}
    {{ "Profit" if study.in_money else "Cost" }} is in {{ say('common.unit') }} per 1,000 {{ w.units }},
    at break-even{{ " and the flat price" if config.exposure else "" }}.
    {% endif %}
  columns: {id: Id, change: Experiment, behind: Behind, auc: AUC, ap: AP, f2: F2, cost: Cost, profit: Profit, decision: Decision}
  sections:
    baseline: No model
    free: Additive models with free effects
    directed: Additive models with directions
    other: Models that are harder to read
  decision: |
    {% if entry.decision == "champion" %}Champion
    {% elif entry.decision == "reference" %}Reference
    {% elif entry.decision == "barred" %}Barred: personal facts
    {% elif entry.decision == "baseline" %}Baseline
    {% elif entry.reason == "worse" %}{{ "Lower F2" if results.criterion == "f2" else "Higher loss" }}
    {% elif entry.reason == "no directions" %}No directions
    {% elif entry.reason == "not additive" %}Challenger
    {% elif config.champion in ["auto", "best"] %}No simpler
    {% else %}Not named
    {% endif %}

finalists:
  finding: The finalists’ AUCs lie within {{ spread | number(3) }} of one another.
  note: |
    Validation rows, {{ "at the flat price, with " if config.exposure else "with " }}each model at the threshold that it would get as champion,
    which need not be the best of those searched.
    The {{ w.rate }} is {{ validation.model.bad_rate | percent(1) }}.
  columns:
    model: Model
    cost: "{{ say('common.cost') }}"
    profit: "{{ say('common.profit') }}"
    lead: Gain on the champion
    auc: AUC
    brier: Brier score
    mean_score: Mean score
    f2: F2
