model: |
  {% set champion = results.experiment(results.champion) %}
  {% set derived = results.used | select("in", config.features) | list %}
  - **Type.**
    Experiment {{ champion.id }}, {{ say('common.a_model', entry=champion) }}, fitted on {{ results.split.train.rows | number }} train rows.
  - **Reads from the file:** {{ results.inputs | map("labelled", config) | listing }}.
  {% if test.priced_by != "count" or study.in_money %}
  - **The prices{{ " and the rule" if config.rule else "" }} read:** {{ config.decision_columns | map("labelled", config) | listing }}.
  {% endif %}
  {% if derived %}
  - **Derives:** {{ derived | map("labelled", config) | listing }}.
  {% endif %}
  {% if config.with_role("audit") %}
  - **Never reads when scoring:** {{ config.with_role("audit") | map("labelled", config) | listing }}.
  {% endif %}
  {% if results.champion != results.fairness.base %}
  - **Fairness option.**
    It is built from {{ results.fairness.base }} to narrow the gap by {{ label(results.fairness.compared.column) }}{{ ", which it uses in training" if "-fair" in results.champion else "" }}.
  {% endif %}
  - **Decision.**
  {% if test.priced_by == "count" %}
    {{ say('threshold.line') }}
  {% else %}
    {{ say('common.ours') | capital }} is in force, and has no single threshold.
    It takes a {{ w.unit }} if score × miss exceeds (1 − score) × false alarm, {{ say('common.our_prices') }}.
  {% endif %}
  {% if config.capacity %}
    The list stops at {{ config.capacity | share }} of all.
  {% endif %}
  - **Fingerprint.** {{ study.info.fingerprint }}

evaluation: |
  {% set list = test.listed %}
  - **Result.**
    {{ say('outcome.tested') }}
  {% if config.exposure %}
    It {{ say('money.record', name=case.priced_by.list, part=test) }}.
  {% endif %}
  - **Recommendation.**
    {{ say('outcome.advice') | unmarked }}
  {% if test.concerns %}
  - **Warnings.**
    {{ say('outcome.concerns') }}
  {% endif %}
  - **Scores.**
    The AUC is {{ test.model.roc_auc | number(3) }} ({{ test.model.roc_auc | span("number", 3) }}),
    and the Brier score {{ test.model.brier | number(3) }} ({{ test.model.brier | span("number", 3) }}).
    {{ say('lender.benchmark_verdict') }}
  {% if results.threshold is not none and list.precision is known %}
  - **Decisions.**
    Recall is {{ list.recall | percent(1) }} ({{ list.recall | span("percent", 1) }}),
    precision {{ list.precision | percent(1) }} ({{ list.precision | span("percent", 1) }})
    and the false-alarm rate {{ list.false_alarm_rate | percent(1) }} ({{ list.false_alarm_rate | span("percent", 1) }}).
  {% endif %}

fairness: |
  {% set gap = results.fairness.compared %}
  {% for one in (test.listed.slices[gap.column] if gap else []) if one.group in gap.groups %}
  {{ say('common.among', column=gap.column, name=one.group) | capital }},
  {{ say('common.ours') }} {{ w.acts }} {{ one.false_alarm_rate | percent }} of the {{ w.good }} and reaches {{ one.recall | percent }} of the {{ w.bad }}.
  {% endfor %}
  {% if verdicts.audit(results) == "confirmed" %}
  The audit found a gap by {{ label(gap.column) }} in the false alarms of {{ say('common.ours') }}, and the test confirms it.
  {% else %}
  {{ say('fairness.found.' ~ verdicts.audit(results)) }}
  {% endif %}
  {{ say('fairness.others') }}

monitoring: |
  - **Every month:** the share {{ w.acted }}, the spread of the score and of each input, new codes and new blanks.
  - **Once outcomes are known:** the AUC, {{ "the cost, " if study.priced else "" }}and the {{ w.rate }} against the mean score.
  {% if config.with_role("audit") %}
  - **By group:** the share {{ w.acted }} and the false-alarm rate, by {{ config.with_role("audit") | map("labelled", config) | listing }}.
  {% endif %}
