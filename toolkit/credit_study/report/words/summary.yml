terminal: |
  {{ say('outcome.headline') }}

  {{ say('outcome.ranking') }}

  {{ say('models.champion_verdict') }}

  {{ say('fairness.brief') }}

  {{ say('outcome.recommendation') }}

  Model fingerprint: {{ study.info.fingerprint }}

figures:
  auc: test AUC, where 0.5 is chance
  ks: "KS: how far the scores of {{ w.bad }} and {{ w.good }} part"
  bad_rate: "{{ w.rate }} in the test rows"
  profit: profit{{ ' at the assumed costs' if test.realised else '' }}, against {{ say('common.cash', value=test.baseline.profit) }} for {{ say('common.rival') }}
  savings: saved on {{ say('common.rival') }} by {{ say('common.ours') }}, depending on the pricing
  saving: saving on {{ say('common.rival') }}{{ ", within noise" if test.saving.side() == "unclear" else "" }}
  recall: |
    of {{ w.bad }} reached{% if results.baseline == "rule" and test.baseline.recall is known %}, against {{ test.baseline.recall | percent }} under the rule{% endif %}
  flag_rate: |
    of {{ w.units }} {{ w.acted }}{% if results.baseline == "rule" and test.baseline.flag_rate is known %}, against {{ test.baseline.flag_rate | percent }} under the rule{% endif %}

summary:
  finding: |
    {% set fewer = test.baseline.missed - test.model.missed %}
    {% set more = test.model.false_alarms - test.baseline.false_alarms %}
    {% if study.in_money %}
    The model makes {{ say('common.cash', value=test.model.profit) }}, and {{ say('common.rival') }} makes {{ say('common.cash', value=test.baseline.profit) }}.
    {% elif fewer == 0 and more == 0 %}
    The model makes as many mistakes of each kind as {{ say('common.rival') }}.
    {% elif fewer >= 0 and more >= 0 %}
    Against {{ say('common.rival') }}, the model avoids {{ fewer | counted("miss", "misses") }} at the price of {{ more | counted("false alarm") }}.
    {% elif fewer <= 0 and more <= 0 %}
    Against {{ say('common.rival') }}, the model avoids {{ (-more) | counted("false alarm") }} at the price of {{ (-fewer) | counted("miss", "misses") }}.
    {% elif fewer > 0 %}
    The model makes fewer mistakes of both kinds than {{ say('common.rival') }}.
    {% elif fewer < 0 %}
    The model makes more mistakes of both kinds than {{ say('common.rival') }}.
    {% endif %}
  note: |
    {% if study.in_money %}Profit on the test rows, in {{ say('common.unit') }}, at the assumed costs.
    {% else %}Total cost on the test rows, in {{ say('common.unit') }}.
    {% endif %}
    {% if short %}
    The *short rule* is a few conditions, with no model.
    {% endif %}
  alt: Bar chart. {{ bars | listing }}.
