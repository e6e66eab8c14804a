verdict: |
  {% set card = results.scorecard %}
  {% if not card %}
  No scorecard was tried.
  {% elif card.id == results.champion %}
  The champion is a points scorecard on {{ card.inputs | length | counted("input") }}, so the whole model can be worked by hand.
  {% else %}
  {% set found = results.finalists[card.id] %}
  A points scorecard on {{ card.inputs | length | counted("input") }} can be worked by hand.
  {% if found.lead %}
  On the validation rows it {{ say('common.beats', lead=found.lead, other="the champion") }}.
  {% else %}
  Its validation AUC is {{ found.roc_auc | number(3) }}, beside the champion’s {{ validation.model.roc_auc | number(3) }}.
  {% endif %}
  {% endif %}

scale: |
  {% if results.scorecard %}
  Take one line for each input and add up the points.
  A total of {{ config.scale.points | amount }} means odds of {{ config.scale.odds | amount }} to 1 on a good outcome,
  and every {{ config.scale.double | amount }} points more double those odds.
  {% if results.scorecard.cut_off is not none %}
  **{{ w.act | capital }} at {{ results.scorecard.cut_off | number }} points or fewer{{ ", the lowest totals first, until the capacity is used" if config.capacity else "" }}.**
  {% endif %}
  {% set moved = results.scorecard.inputs | selectattr("psi", "ge", 0.1) | map(attribute="column") | map("labelled", config) | list %}
  {% if moved %}
  From the train rows to the test rows, the bands’ shares have clearly moved for {{ moved | listing }}.
  {% endif %}
  {% endif %}

scorecard:
  finding: |
    {% set best = results.scorecard.inputs | selectattr("information_value", "known") | list %}
    {% if best %}{{ heading((best | max(attribute="information_value")).column) }} carries the most information.
    {% endif %}
  note: |
    Train rows.
    More points mean less risk, and a band includes its upper end.
    A heading gives the points for a blank, or a value that is not listed, where no train row has one.
    WoE, the weight of evidence, is a band’s log-odds of a good outcome less that of all rows; IV, the information value, sums it up for an input.
    Both describe an input alone, while the points allow for the others.
    PSI, the population stability index, is how far the bands’ shares have moved in the test rows; 0.1 is a clear move.
  columns: {band: Band, share: Share, bad_rate: "{{ w.rate | capital }}", woe: WoE, points: Points}
  input: |
    {{ heading(one.column) }}
    {% if "bands" in one.by_hand %} · bands set by hand{% endif %}
    {% if "required" in one.by_hand %} · required{% endif %}
    {% if one.information_value is known %} · IV {{ one.information_value | number(2) }}{% endif %}
    {% if one.psi is known %} · PSI {{ one.psi | number(2) }}{% endif %}
    {% for band in unseen %} · {{ "if blank" if band.kind == "blank" else "if not listed" }}: {{ band.points | number }}{% endfor %}

band:
  labels: "{% for label in labels %}“{{ label }}”{{ '' if loop.last else ', ' }}{% endfor %}"
  code: "code {{ code }}{% if meaning != code %} (“{{ meaning }}”){% endif %}"
  amounts: "{{ range }}{% if labels %} ({{ say('scorecard.band.labels', labels=labels) }}){% endif %}"
  percent: |
    {% if not low %}up to {{ high }}
    {% elif not high %}over {{ low }}
    {% else %}over {{ low }} to {{ high }}
    {% endif %}

ratings_verdict: |
  {% set off = test.ratings | selectattr("fit", "in", ["understated", "overstated"]) | list %}
  {% set tested = test.ratings | rejectattr("fit", "eq", "unknown") | list %}
  {% if off %}
  On the test rows, the predicted rate is off in {{ off | length }} of {{ tested | length | counted("rating band") }}.
  {% elif tested %}
  On the test rows, the predicted rate holds in {{ "the one rating band" if tested | length == 1 else "all " ~ tested | length ~ " rating bands" }}{{ "" if tested | length == test.ratings | length else " whose figures can be shown" }}.
  {% else %}
  The rating bands are too small for their figures to be shown.
  {% endif %}

ratings:
  finding: "{{ say('scorecard.ratings_verdict') }}"
  note: The master scale, with 95% intervals. The p-value is from Jeffreys’ test, and the verdict allows for the number of bands.
  columns:
    band: Band
    scores: Scores
    share: Share
    mean_score: Predicted
    bad_rate: Observed
    p_value: p-value
    fit: Verdict
  scores: |
    {% if one.low == 0 and one.high == 1 %}all
    {% elif one.low == 0 %}up to {{ (100 * one.high) | amount }}%
    {% elif one.high == 1 %}over {{ (100 * one.low) | amount }}%
    {% else %}{{ (100 * one.low) | amount }}–{{ (100 * one.high) | amount }}%
    {% endif %}
  fits: {holds: holds, understated: risk understated, overstated: risk overstated, unknown: not shown}
