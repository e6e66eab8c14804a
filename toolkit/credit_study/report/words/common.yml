# Names and phrases that the other files share.
source: Code
any_title: A credit-risk study

policy: |
  {% if name == "rule" %}{{ w.rule }}
  {% elif name == "everybody" and config.capacity %}{{ w.acting }} at random
  {% elif name == "nobody" and w.nobody %}{{ w.nobody }}
  {% else %}{{ w.acting }} {{ name }}
  {% endif %}
rival: "{{ say('common.policy', name=results.baseline) }}"
blanket: "{{ say('common.policy', name=results.blanket) }}"
lists:
  baseline: "{{ say('common.rival') | capital }}"
  nobody: "{{ say('common.policy', name='nobody') | capital }}"
  everybody: "{{ say('common.policy', name='everybody') | capital }}"
  short_rule: Short rule
  reference: "{{ 'Plain regression' if results.experiment(results.reference).model == 'logistic' else 'Reference model' }}"
  model: Model
  by_risk: List by risk
  by_loss: List by expected loss
  by_expected_loss: "{{ say('common.lists.by_loss') }}"
  hedged: Hedged list
  largest: Largest first
# The model's list for each `priced_by`, and its prices, as they read in a sentence.
the_list:
  count: "{{ 'the list by risk' if config.exposure else 'the model' }}"
  exposure: the list by expected loss
  hedged: the hedged list
prices:
  count: "{{ 'at the flat price' if config.exposure else 'at the assumed costs' }}"
  exposure: with each miss priced by {{ w.exposure }}
  hedged: at the mean of the {{ pricings | spelt }} pricings
ours: "{{ say('common.the_list.' ~ test.priced_by) }}"
our_prices: "{{ say('common.prices.' ~ test.priced_by) }}"
unit: |
  {% if w.cost_unit != "units" %}{{ w.cost_unit }}
  {% elif study.in_money %}{{ w.currency or "currency units" }}
  {% elif config.costs and config.costs.false_alarm | float == 1 %}false alarms
  {% else %}{{ w.cost_unit }}
  {% endif %}
cost: Cost, in {{ say('common.unit') }}
profit: Profit, in {{ say('common.unit') }}

model: |
  {% if kind == "constant" %}one score for all
  {% elif kind == "rule" %}{{ w.rule }}
  {% elif kind == "logistic" %}logistic regression
  {% elif kind == "spline" and directed %}curves with directions
  {% elif kind == "spline" %}free curves
  {% elif kind == "scorecard" %}points scorecard
  {% elif kind == "boosting" %}gradient boosting
  {% elif kind == "forest" %}random forest
  {% elif kind == "lightgbm" %}LightGBM
  {% elif kind == "xgboost" %}XGBoost
  {% else %}{{ kind.partition(":")[2].replace("_", " ") }}
  {% endif %}
a_model: |
  {% if entry.model == "spline" %}an additive model with one curve for each input
  {% elif entry.model in ["logistic", "scorecard", "forest"] %}a {{ say('common.model', kind=entry.model, directed=false) }}
  {% elif entry.model == "xgboost" %}an XGBoost model
  {% else %}a {{ say('common.model', kind=entry.model, directed=false) }} model
  {% endif %}
change: |
  {% set entry = results.experiment(id) %}
  {% set written = config.experiments | selectattr("id", "eq", id) | map(attribute="change") | join %}
  {% if id == results.champion and id != results.fairness.base %}Fairness option on {{ results.fairness.base }}
  {% elif written %}{{ written }}
  {% elif entry.against and entry.columns | length > results.experiment(entry.against).columns | length %}{{ say('common.model', kind=entry.model, directed=entry.directed) | capital }}, more inputs
  {% else %}{{ say('common.model', kind=entry.model, directed=entry.directed) | capital }}
  {% endif %}
reason: |
  {% set reason = config.reason_for(group) %}
  {{ reason.label | capital if reason else heading(group) }}

group: |
  {% if group.kind == "blank" %}blank
  {% elif group.kind == "pooled" %}all others
  {% elif group.kind == "code" %}code {{ group.group }}
  {% elif group.kind == "band" and config.entry(column).style == "percent" and (group.low, group.high) != (none, none) %}
  {% if group.low is none %}up to {{ group.high | share }}{% elif group.high is none %}over {{ group.low | share }}{% else %}{{ group.low | share }} to {{ group.high | share }}{% endif %}
  {% else %}{{ meaning(column, group.group) }}
  {% endif %}
among: |
  {% if name == "(blank)" %}where {{ label(column) }} is blank
  {% elif config.columns[column].group %}among people {{ config.columns[column].group }} {{ meaning(column, name) }}
  {% else %}where {{ label(column) }} is {{ meaning(column, name) }}
  {% endif %}
as_often: |
  {{ w.good }} are {{ w.acted }} {{ ratio | number(2) }} times as often
  {{ say('common.among', column=gap.column, name=gap.groups[0]) }} as
  {{ say('common.among', column=gap.column, name=gap.groups[1]) }}
pair: "{{ meaning(gap.column, gap.groups[0]) }} ÷ {{ meaning(gap.column, gap.groups[1]) }}"

swap_withheld: |
  {% if swap.both.bad is not known %}
  The outcomes are withheld, because one line has too few {{ w.units }} of one outcome.
  {% endif %}

cash: |
  {% if w.currency and value | abs >= 1000000 %}{{ "−" if value < 0 else "" }}{{ w.currency }}{{ value | abs | compact }}
  {% elif w.currency %}{{ "−" if value < 0 else "" }}{{ w.currency }}{{ value | abs | number }}
  {% else %}{{ value | number }}
  {% endif %}
cash_span: "{{ say('common.cash', value=value.low) }} to {{ say('common.cash', value=value.high) }}"

# The end of a sentence that compares one list with `other`. It claims only what the interval can.
beats: |
  {% set better, found = lead.amount >= 0, lead.amount if study.in_money else lead.share %}
  {% set size, doubt = found if better else -found, ", which could be chance" if lead.side == "unclear" else "" %}
  {% if lead.amount.low == lead.amount.high == 0 %}
  does just what {{ other }} does
  {% elif study.in_money %}
  earns {{ say('common.cash', value=size) }} {{ "more" if better else "less" }} than {{ other }}{{ doubt }} (95% interval {{ say('common.cash_span', value=size) }})
  {% elif better %}
  is {{ size | percent }} cheaper than {{ other }}{{ doubt }} (95% interval {{ size | span("percent") }})
  {% else %}
  costs {{ size | percent }} more than {{ other }}{{ doubt }} (95% interval {{ size | span("percent") }})
  {% endif %}
# A saving with no interval, where a chart or table beside it has that.
saving: |
  {% if share is not known %}
  {{ share | percent }}
  {% elif share.side() == "above" %}saves {{ share | percent }}
  {% elif share.side() == "below" %}costs {{ (-share) | percent }} more
  {% else %}shows no clear saving
  {% endif %}
