explorer:
  finding: |
    {% if rows > 1 and freest.capacity == 1 %}With {{ w.actions }} limited to {{ tightest.capacity | percent }} of {{ w.units }}, the saving of {{ say('common.ours') }} is {{ tightest.saving | percent }}, against {{ freest.saving | percent }} with no limit.
    {% elif config.data.public %}No limit on {{ w.actions }} tried here changes the list.
    {% endif %}
  note: |
    On the {{ validation.model.rows | number }} validation rows, with every policy held to the limit.
    Each list is drawn again for each setting.
    {% if not config.data.public %}
    A setting’s figures are withheld if its list is within a few clients of another that is shown.
    {% endif %}
    {% if results.fairness.compared %}
    The gap is the ratio of false-alarm rates by {{ label(results.fairness.compared.column) }}, {{ say('common.pair', gap=results.fairness.compared) }}.
    {% endif %}
  columns:
    capacity: Limit
    threshold: Threshold
    flagged: "{{ w.acted | capital }}"
    recall: "{{ w.bad | capital }} reached"
    saving: Saving
    gap: Gap
  ratio: Cost of a miss, in false alarms
  capacity: Most {{ w.units }} that can be {{ w.acted }}
  pricing: Price a miss
  pricings:
    count: the same for everybody
    exposure: by {{ w.exposure }}
    hedged: "{{ say('common.prices.hedged') }}"
  blanket: "{{ w.acting | capital }} all or none"
  bars: Total cost of each list, in {{ say('common.unit') }}
  advice:
    adopt: On the validation rows, the model’s list, in blue, pays by more than chance would explain.
    keep: On the validation rows, the model’s list, in blue, has no clear saving.
    blanket: On the validation rows, the model is not clearly better than {{ w.acting }} without looking at the scores.
    constant: On the validation rows, the model is not clearly better than a list drawn by the prices alone.
  opposite: |
    At these same settings the summary reaches the opposite verdict.
    It judges by the test rows{{ " and their real cash" if case.realised else "" }}, and is the one to follow.
