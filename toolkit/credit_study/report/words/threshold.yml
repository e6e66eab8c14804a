costs: |
  {% set costs = config.costs %}
  {% if not costs %}
  No costs have been set for a miss or a false alarm.
  {% elif costs.flat %}
  {% set ratio = costs.miss | float / costs.false_alarm | float %}
  {% if ratio == 1 and costs.miss | float == 1 %}
  A miss is assumed to cost the same as a false alarm.
  {% elif costs.false_alarm | float == 1 %}
  {{ "On average, a" if config.exposure else "A" }} miss is assumed to cost {{ ratio | amount }} times as much as a false alarm.
  {% else %}
  A miss is assumed to cost {{ costs.miss | float | amount }} {{ w.cost_unit }}, and a false alarm {{ costs.false_alarm | float | amount }}.
  {% endif %}
  {% else %}
  Each {{ w.unit }} has its own stakes.
  A miss loses {{ formula(costs.miss) }}.
  A false alarm forgoes {{ formula(costs.false_alarm) }}.
  {% if costs.assume %}
  The study assumes {% for name, value in costs.assume.items() %}{{ "" if loop.first else " and " if loop.last else ", " }}{{ formula(name ~ " = " ~ "%.15g" % value) }}{% endfor %}.
  {% endif %}
  {% endif %}
  {% if config.capacity %}
  At most {{ config.capacity | share }} of {{ w.units }} can be {{ w.acted }}.
  {% endif %}

line: |
  {% set kind, at = results.policy.kind, results.policy.threshold | exact %}
  {% if kind == "illustration" or results.threshold is none %}
  No threshold is recommended until costs are set.
  {% elif kind == "own" %}
  Each {{ w.unit }} is {{ w.acted }} when its expected loss outweighs its expected gain.
  {% elif kind == "break-even" %}
  The threshold is {{ at }}, the break-even point, where {{ w.acting }} and not {{ w.acting }} cost the same.
  {% elif kind == "search" %}
  The threshold is {{ at }}, the {{ "most profitable" if study.in_money else "cheapest" }} on the validation rows.
  {% elif kind == "f2" %}
  The threshold is {{ at }}, where F2 is highest on the validation rows.
  {% elif kind == "fixed" %}
  The threshold is {{ at }}, as the study’s settings say.
  {% elif kind == "capacity" %}
  The threshold is {{ at }}, the lowest that the capacity of {{ config.capacity | share }} allows.
  {% endif %}

verdict: |
  {% if config.exposure %}
  The *list by risk* takes the {{ w.units }} whose score reaches one threshold, chosen at the flat price.
  {% endif %}
  {{ say('threshold.line') }}
  {% if results.threshold is none %}
  Where a figure needs one, the report {{ w.acts }} the riskiest {{ validation.model.flag_rate | percent }} as an illustration.
  {% elif validation.model.flagged == 0 %}
  On the validation rows no {{ w.unit }} reaches it.
  {% else %}
  On the validation rows, that {{ w.acts }} {{ validation.model.flag_rate | percent }} of {{ w.units }}
  and catches {{ validation.model.recall | percent }} of the {{ w.bad }}.
  {% endif %}

# For a chapter that holds both the threshold and the other lists.
answer: |
  {% if test.priced_by != "count" %}
  The study’s settings choose {{ say('common.ours') }}, which has no single threshold.
  {% endif %}
  {{ say('threshold.verdict') }}

search_or_theory: |
  {% set search = results.thresholds.search %}
  {% if search and search.lead.amount.low == search.lead.amount.high == 0 and config.capacity %}
  Here a search of the validation rows and break-even give the same list{{ ", as the capacity binds first" if results.policy.kind == "capacity" else "" }}.
  {% elif search %}
  A search of the thresholds, on the validation rows, picks {{ search.cheapest | cut }},
  and other samples would pick {{ "the same" if search.cheapest.low == search.cheapest.high else "anything from " ~ search.cheapest.low | cut ~ " to " ~ search.cheapest.high | cut }}.
  The searched threshold {{ say('common.beats', lead=search.lead, other="a break-even for each " ~ w.unit if study.in_money else "break-even") }}.
  {% endif %}

three_ways: |
  {% set search = results.thresholds.search %}
  On the validation rows, {{ say('common.policy', name='nobody') }} makes {{ say('common.cash', value=validation.nobody.profit) }},
  the best single threshold {{ say('common.cash', value=search.searched.profit) }},
  and a break-even for each {{ w.unit }} {{ say('common.cash', value=search.theory.profit) }}.
  {% if search.lead.side == "above" %}
  So a single line is better.
  {% elif search.lead.side == "below" %}
  So a line for each is better.
  {% elif search.lead.amount is known %}
  So a line for each does not measurably beat a single one.
  {% endif %}

calibration_verdict: |
  {% set found = results.calibration %}
  {% if found.verdict == "calibrated" %}
  The scores are calibrated.
  {% elif found.verdict == "off" %}
  The scores are not calibrated, so they should not be read as probabilities.
  {% else %}
  It is not clear whether the scores are calibrated: there are too few rows to tell a small error from chance.
  {% endif %}
  On the validation rows they differ from the observed {{ w.rate }} by {{ (100 * found.gap) | number(2) }} percentage points on average,
  and the tolerance is {{ (100 * found.tolerance) | number(2) }}, a tenth of that rate.

curve:
  finding: |
    Of the thresholds searched{{ " and allowed" if config.capacity else "" }},
    {{ results.thresholds.search.searched.threshold | cut }} {{ "earns most" if study.in_money else "costs least" }}.
  note: |
    Validation rows{{ ", at the flat price" if config.exposure else "" }}.
    {% if config.capacity %}
    The curve goes no lower than the capacity allows.
    {% endif %}
    {% if not config.data.public %}
    It passes over any threshold that is within a few clients of another that is shown.
    {% endif %}
  alt: Line chart of {{ "profit" if study.in_money else "cost" }} against the threshold. {{ marks | listing }}.
  x: Threshold
  y: "{{ say('common.profit' if study.in_money else 'common.cost') }}"
  chosen: "{{ 'Best' if results.policy.kind == 'own' else 'List by risk' if config.exposure else 'Chosen' }}: {{ value | number }} at {{ at | cut }}"
  half: "Customary: {{ value | number }} at {{ at | cut }}"
  baseline: "{{ say('common.rival') | capital }}: {{ value | number }}"

f2:
  finding: |
    {% set found = results.thresholds %}
    Moving the threshold from {{ found.half.threshold | cut }}
    to {{ found.best_f2.threshold | cut }} takes F2 from {{ found.half.f2 | number(2) }} to {{ found.best_f2.f2 | number(2) }}.
  note: Validation rows.
  alt: Line chart of F2 against the threshold, with its peak at {{ results.thresholds.best_f2.threshold | cut }}.
  x: Threshold
  y: F2
  mark: "{{ mark.f2 | number(2) }} at {{ mark.threshold | cut }}"

thresholds:
  finding: The chosen threshold leaves {{ validation.model.missed | counted("miss", "misses") }} and {{ validation.model.false_alarms | counted("false alarm") }}.
  note: |
    Validation rows{{ ", for the list by risk at the flat price" if config.exposure else "" }}, with the choice in bold.
  own: Each its own
  columns:
    policy: Threshold
    flag_rate: "{{ w.acted | capital }}"
    caught: Caught
    missed: Missed
    false_alarms: False alarms
    accuracy: Accuracy
    cost: "{{ say('common.cost') }}"
    profit: "{{ say('common.profit') }}"
    f2: F2

reliability:
  finding: Scores differ from observed rates by {{ (100 * results.calibration.gap) | number(2) }} percentage points on average.
  note: The reliability chart, on the validation rows, with 95% intervals. Perfect scores lie on the diagonal.
  alt: |
    Reliability chart.
    {% for bin in results.calibration.fixed %}
    Scores near {{ bin.mean_score | percent }} have a rate of {{ bin.bad_rate | percent }}.
    {% endfor %}
  x: Mean score
  y: Observed {{ w.rate }}
  fixed: In fixed bins, with their sizes
  deciles: In bins of similar size
