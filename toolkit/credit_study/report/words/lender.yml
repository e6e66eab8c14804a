benchmark_verdict: |
  {% set found = test.benchmark %}
  {% if found %}
  {% set ginis %}a Gini of {{ found.model_gini | number(2) }} against {{ found.gini | number(2) }}{% endset %}
  {% if found.lead.side() == "above" and found.repeated_by %}
  The model has {{ ginis }} for the score in use, {{ label(config.benchmark) }}, on the test rows.
  {% elif found.lead.side() == "above" %}
  The model beats the score in use, {{ label(config.benchmark) }}, with {{ ginis }} on the test rows.
  {% elif found.lead.side() == "below" %}
  The model loses to the score in use, {{ label(config.benchmark) }}, with {{ ginis }} on the test rows.
  {% else %}
  The test cannot tell the model from the score in use, {{ label(config.benchmark) }}: it has {{ ginis }}.
  {% endif %}
  {% if found.repeated_by %}
  That is no fair contest, because the model reads {{ found.repeated_by | map("labelled", config) | listing }},
  which {{ "repeats" if found.repeated_by | length == 1 else "repeat" }} that score.
  {% endif %}
  {% endif %}

benchmark_detail: |
  {% set found = test.benchmark %}
  {% if found %}
  The difference in Gini is {{ (2 * found.lead) | signed(3) }},
  with a paired 95% interval of {{ (2 * found.lead.low) | number(3) }} to {{ (2 * found.lead.high) | number(3) }}.
  {% if found.order == "by bad rate" %}
  The grades do not sort by name, so they are ranked by their {{ w.rate }}s in the train rows.
  {% else %}
  The train rows show that a {{ "higher" if found.order == "higher is worse" else "lower" }} value means more risk.
  {% endif %}
  {% if found.no_score %}
  A value of {{ found.no_score | listing("or") }} is taken to mean that there is no score.
  {% endif %}
  {% if found.rows != test.model.rows %}
  Only the rows that have that score are compared.
  {% endif %}
  No model reads the score itself.
  {% elif config.benchmark %}
  Too few test rows have the score in use, {{ label(config.benchmark) }}, to compare it with the model.
  {% endif %}

benchmark_swap:
  finding: Where they differ, the model picks {{ w.units }} with a {{ w.rate }} of {{ swap.ours.bad_rate | percent(1) }}, and {{ label(config.benchmark) }} picks ones with {{ swap.theirs.bad_rate | percent(1) }}.
  note: |
    The swap table at equal volume, on the test rows.
    Each {{ w.acts }} its riskiest {{ test.benchmark.flag_rate | percent }}.
    Ties are drawn by lot.
    {{ say('common.swap_withheld', swap=swap) }}
  columns: {list: "{{ w.acted | capital }} by", rows: "{{ w.units | capital }}", bad: "{{ w.bad | capital }}", bad_rate: "{{ w.rate | capital }}"}
  cells: {both: Both, ours: The model alone, theirs: The score in use alone, neither: Neither}

cash_verdict: |
  {% set cash = case.realised if case else none %}
  {% if cash %}
  In real cash, {{ say('common.ours') if config.exposure else "it" }} {{ say('lender.cash_against', lead=cash.over_baseline, other=say('common.rival')) }}.
  {% if results.baseline != "nobody" %}
  It {{ say('lender.cash_against', lead=cash.over_nobody, other=say('common.policy', name='nobody')) }}.
  {% endif %}
  {% endif %}
cash_against: |
  {% if lead.low == lead.high == 0 %}earned exactly what {{ other }} did
  {% elif lead.side() == "above" %}earned {{ say('common.cash', value=lead) }} more than {{ other }} (95% interval {{ say('common.cash_span', value=lead) }})
  {% elif lead.side() == "below" %}earned {{ say('common.cash', value=-lead) }} less than {{ other }} (95% interval {{ say('common.cash_span', value=-lead) }})
  {% else %}earned about the same as {{ other }} (the difference could be anything from {{ say('common.cash_span', value=lead) }})
  {% endif %}

cash_detail: |
  {% if test.realised %}
  What each {{ w.unit }} really earned is {{ formula(config.costs.realised) }}.
  No policy sees it: each chooses on expected costs, and is then credited with the cash of the {{ w.units }} that it did not {{ w.act }}.
  {% endif %}

cash:
  finding: |
    {% if case.advice == "adopt" %}The cash bears the model out.
    {% elif case.advice == "cash" %}The cash does not bear the model out.
    {% else %}The model’s decisions really earned {{ say('common.cash', value=case.realised.model) }}.
    {% endif %}
  note: Test rows, with 95% intervals. The first line is {{ say('common.ours') }}.
  columns: {policy: Policy, flag_rate: "{{ w.acted | capital }}", expected: Profit at the assumed costs, realised: Realised profit}
