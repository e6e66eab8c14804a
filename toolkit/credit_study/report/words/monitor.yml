# The monthly check. `check` is its result, and `found` one finding.

verdict:
  ok: Carry on
  unchanged: No change, but do without the model
  look: Look
  refit: Refit
title: "{{ say('monitor.verdict.' ~ check.headline) }}: monthly check of {{ check.file }}"
terminal: "{{ say('monitor.verdict.' ~ check.headline) }}. {{ reason }} Details are in {{ out }}."
quiet: Nothing has changed both beyond noise and by enough to matter.
noise: "{{ text }} That is within noise: the outcomes are too few to tell it from chance."

# `score` and `export` say this too.
advice: |
  The study’s advice was to do without this model.
  {% if advice == "keep" %}
  It had not shown that it does better than {{ w.rule if config.rule else "the baseline" }}.
  {% elif advice == "blanket" %}
  It was not clearly better than a blanket policy that ignores the scores.
  {% elif advice == "constant" %}
  It was not clearly better than a list drawn by the prices alone.
  {% else %}
  The cash that the {{ w.units }} really earned did not bear it out.
  {% endif %}

next:
  ok: "The next step is to use this month’s list, and to run this check again next month."
  look: >-
    The next step is to ask whoever made the file whether the change is real, before the list is
    used. If it is a fault, correct the file and check it again. A refit would only learn the fault.
  outcomes: >-
    The next step is to use this month’s list, which does not depend on the outcomes, and to check
    again when they are all in and any fault in them is corrected. A refit would only learn the fault.
  change: >-
    The next step is to find out whether the {{ w.units }} have really changed. If the file is at fault,
    correct it and check again. If not, use the list, and check again when the outcomes are in.
  group: >-
    The next step is to take this group’s false alarms to whoever answers for fairness, before the
    list is used.
  cash: >-
    The next step is to stop using the list, to set the study’s costs from the cash that the
    {{ w.units }} really earned, and to analyse it again. A refit at the same costs would not mend this.
  costs: >-
    The next step is to set the costs in study.yml and to analyse the study again. Until then it has
    no threshold, and so no list.
  advice: >-
    The next step is to follow that advice and leave the list unused, until a new study shows that
    a model pays.
  refit: >-
    The next step is to add the recent months to the study’s data, with any fault corrected, then to
    analyse it and have the new model approved. Until then, do not count on what the report promised.

about: |
  {{ check.file }} was checked on {{ check.date.day }} {{ check.date.strftime("%B %Y") }} against
  “{{ config.title }}”, with the model {{ check.fingerprint }}.
  The check covers {{ check.rows | counted("row") }}.
  {% if not config.data.public %}
  A dash stands for a figure that is undefined, or that is withheld because it could describe fewer
  than ten clients.
  {% endif %}

headings:
  inputs: Scores and inputs
  outcomes: Outcomes

without_outcome: |
  {% if check.without_outcome == check.rows %}
  No row has an outcome, so cost, calibration and AUC were not checked.
  {% elif not check.outcomes %}
  Too few rows have an outcome, so cost, calibration and AUC were not checked.
  {% elif check.without_outcome is not known %}
  A few rows have no outcome, and the whole check leaves them out.
  {% elif check.without_outcome %}
  This part leaves out {{ check.without_outcome | counted("row") }} with no outcome.
  {% endif %}

cash: |
  {% set cash = check.outcomes.cash %}
  {% if cash and cash.model is known %}
  In real cash, the model’s decisions earned {{ say("common.cash", value=cash.model) }}.
  {% if config.rule %}
  {{ w.rule | capital }} would have earned {{ say("common.cash", value=cash.baseline) }}.
  {% endif %}
  {{ say("common.policy", name="nobody") | capital }} would have earned {{ say("common.cash", value=cash.nobody) }}.
  {% elif cash %}
  The real cash is withheld, because it could describe fewer than ten clients.
  {% elif config.cash_columns %}
  Real cash was not checked. That needs {{ config.cash_columns | listing }} in every row with an outcome.
  {% endif %}

faulty_cash: Real cash was not judged, because a column behind it looks faulty.

shares: |
  {% if found.before is known %}
  That is {{ found.now | percent(1) }} of the rows, against {{ found.before | percent(1) }} in the study.
  {% else %}
  That is {{ found.now | percent(1) }} of the rows.
  {% endif %}

sound: |
  {% if check.findings | selectattr("cause", "in", ["gaps", "codes", "swap", "scale", "far", "stuck", "filled"]) | list %}
  That is on the rows that no fault in the file has touched.
  {% endif %}

causes:
  columns: |
    The columns {{ name }} and {{ heading(found.values[0]) }} look swapped.
    Each is distributed as the other was in the study.
  filled: |
    {% if found.values %}
    {{ name }} has all but lost its special {{ "codes" if found.values | length > 1 else "code" }} {{ found.values | listing }}.
    {% else %}
    {{ name }} has all but lost its gaps.
    {% endif %}
    Has a default value, such as 0, been written in those cells?
  jump: |
    {{ name }} has shifted further than a real change is likely to take it (PSI {{ found.now | number(2) }}).
    Is it the same column, for the same kind of {{ w.units }}?
  gaps: |
    {{ name }} has new gaps.
    {{ say("monitor.shares", found=found) }}
  codes: |
    {% if quoted %}
    {{ name }} has new or once rare codes, such as {{ quoted | listing }}.
    {% else %}
    {{ name }} has new or once rare codes.
    {% endif %}
    {{ say("monitor.shares", found=found) }}
  swap: "{{ name }}: the codes {{ found.values | listing }} look swapped."
  scale: |
    {% if found.now > 1 %}
    {{ name }} is about {{ found.now | amount }} times larger than in the study.
    {% else %}
    {{ name }} is about {{ (1 / found.now) | amount }} times smaller than in the study.
    {% endif %}
    Has its unit changed?
  far: |
    {% if quoted %}
    {{ name }} has values far outside the study’s range, such as {{ found.values | listing }}.
    {% else %}
    {{ name }} has values far outside the study’s range.
    {% endif %}
    They are in {{ found.now | percent(1) }} of the rows.
    Is that a new code?
  stuck: |
    {% if not found.values or found.now is not known %}
    {{ name }} holds one value far more often than it did in the study.
    {% elif found.now == 1 %}
    {{ name }} is {{ found.values[0] }} in every row.
    {% else %}
    {{ name }} is {{ found.values[0] }} in {{ found.now | percent(1) }} of the rows, far more than any value was in the study.
    {% endif %}
    Has a default value replaced the real ones?
  labels: |
    {% if quoted %}
    Some outcomes are neither bad nor good, such as {{ quoted | listing }}.
    {% else %}
    Some outcomes are neither bad nor good.
    {% endif %}
    {{ say("monitor.shares", found=found) }}
  open: |
    Some {{ w.units }} have no outcome yet, so the {{ w.rate }} and the cost may mislead.
    That is {{ found.now | percent(1) }} of the rows.
  cash: |
    {% set rival = say("common.policy", name="nobody") if found.values[0] == "nobody" else w.rule if config.rule else "the baseline" %}
    {% if found.now is known %}
    In real cash, the model earned {{ say("common.cash", value=found.now) }} less than {{ rival }}.
    {% else %}
    In real cash, the model earned less than {{ rival }}.
    {% endif %}
    {{ say("monitor.sound", check=check) }}
  cash_reversed: |
    In real cash, the {{ w.bad }} earned money and the {{ w.good }} lost it.
    Has the sign of the cash, or the outcome, been reversed?
  reversed: |
    The outcome column, {{ config.data.target }}, runs against the scores.
    The AUC is {{ found.now | number(2) }}, where chance gives 0.5.
    Have bad and good been swapped?
  too_few_bad: |
    The outcome column, {{ config.data.target }}, has far too few {{ w.bad }}.
    The {{ w.rate }} is {{ found.now | percent(1) }}, where the scores foretold {{ found.before | percent(1) }}.
    Are the outcomes not yet due?
  too_many_bad: |
    The outcome column, {{ config.data.target }}, has far too many {{ w.bad }}.
    The {{ w.rate }} is {{ found.now | percent(1) }}, where the scores foretold {{ found.before | percent(1) }}.
    Have bad and good been swapped, or are the good outcomes missing?
  shift: "{{ name }} has shifted (PSI {{ found.now | number(2) }})."
  score: The scores have shifted (PSI {{ found.now | number(2) }}).
  flagged: |
    {% if found.now is known and found.before is known %}
    The share {{ w.acted }} is {{ found.now | percent(1) }}, against {{ found.before | percent(1) }} in the study.
    {% else %}
    The share {{ w.acted }} has changed by a quarter or more.
    {% endif %}
  calibration: |
    {% if found.now is known %}
    The {{ w.rate }} is {{ found.now | percent(1) }}, where the scores foretold {{ found.before | percent(1) }}.
    {% else %}
    The {{ w.rate }} is far from the {{ found.before | percent(1) }} that the scores foretold.
    {% endif %}
    {{ say("monitor.sound", check=check) }}
  auc: |
    {% if found.now is known %}
    The AUC has fallen to {{ found.now | number(2) }} from {{ found.before | number(2) }}.
    {% else %}
    The AUC has fallen.
    {% endif %}
    {{ say("monitor.sound", check=check) }}
  cost: |
    {% if found.now is known %}
    The model cost {{ found.now | percent(1) }} more than the baseline.
    {% else %}
    The model cost more than the baseline.
    {% endif %}
    {{ say("monitor.sound", check=check) }}
  group: |
    {{ name }}, {{ meaning(found.column, found.values[0]) }}: the false-alarm rate has risen.
    It is {{ found.now | percent(1) }}, against {{ found.before | percent(1) }} in the study.

group: |
  {% if rate.column %}
  {{ heading(rate.column) }}: {{ meaning(rate.column, rate.group) }}
  {% else %}
  All
  {% endif %}

flagged:
  finding: |
    {% set all = check.flagged[0] %}
    {% if all.rate is known and all.in_study is known %}
    {{ all.rate | percent(1) }} are {{ w.acted }}, against {{ all.in_study | percent(1) }} in the study.
    {% else %}
    The share {{ w.acted }} cannot be set beside the study’s without describing too few clients.
    {% endif %}
  note: |
    The intervals are 95%.
    {% if check.flagged | length == 1 %}
    The file has no audit column.
    {% endif %}
  columns:
    group: Group
    rows: "{{ w.units | capital }}"
    rate: "{{ w.acted | capital }}"
    in_study: In the study

scores:
  finding: The score has a PSI of {{ check.score.psi | number(3) }}.
  note: The bars are this month, and the orange line is the study.
  alt: >-
    A bar chart of this month’s shares by score band, from the lowest:
    {{ check.score.bins | map(attribute="share") | map("percent") | listing }}.
  x: Score, cut at the study’s deciles
  y: Share of rows

inputs:
  finding: "{{ heading(highest.column) }} has the highest PSI."
  note: >-
    PSI, the population stability index, is zero for no change and matters from
    {{ matters | number(2) }}. The table has the model’s inputs and the columns behind the rule and the
    prices. One in bold has a finding.
  columns:
    column: Column
    psi: PSI
    new_codes: Rows with new or rare codes
    gaps: Gaps
    gaps_in_study: Gaps in the study

outcomes:
  finding: |
    {% if model.bad is known %}
    Of {{ model.rows | number }} {{ w.units }}, {{ model.bad | number }} went bad.
    The model caught {{ model.caught | number }} of them.
    {% else %}
    One outcome is too rare for its count to be shown.
    {% endif %}
  note: |
    The intervals are 95%.
    The saving on the baseline is {{ saving | percent(1) }} ({{ saving | span("percent", 1) }}).
  columns:
    measure: Measure
    model: Model
    baseline: "{% if config.rule %}{{ w.rule | capital }}{% else %}Baseline{% endif %}"
    in_study: Model in the study
  measures:
    cost: Cost{{ ", " ~ w.currency if w.currency and not config.costs.flat else "" }}
    bad_rate: "{{ w.rate | capital }}"
    recall: Recall
    false_alarm_rate: False-alarm rate
    roc_auc: AUC

calibration:
  finding: |
    The mean score is {{ model.mean_score | percent(1) }}.
    The {{ w.rate }} is {{ model.bad_rate | percent(1) }}.
  note: The rows are in deciles of the score, merged where they are too small.
  columns:
    scores: Scores
    rows: "{{ w.units | capital }}"
    mean_score: Mean score
    bad_rate: "{{ w.rate | capital }}"

false_alarms:
  finding: |
    {% if check.findings | selectattr("cause", "eq", "group") | list %}
    At least one group bears more false alarms than it did in the study.
    {% else %}
    No group’s false-alarm rate has clearly risen.
    {% endif %}
  note: A group is judged only if it has 100 {{ w.good }}, both now and in the study.
  columns:
    group: Group
    rows: "{{ w.good | capital }}"
    rate: False-alarm rate
    in_study: In the study
