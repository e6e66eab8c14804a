rule: |
  {% if config.rule %}
  {{ w.rule | capital }} is to {{ w.act }} the {{ w.units }} for which {{ formula(config.rule) }} holds.
  {% endif %}

verdict: |
  {% if not study.priced %}
  Without costs, the policies that need no model cannot be ranked.
  {% else %}
  {% set blanket = test[results.blanket] %}
  {% if results.baseline != "rule" %}
  With no rule in use, the model is measured against {{ say('common.rival') }},
  which does better than the opposite on the validation rows{{ " at the flat price" if config.exposure else "" }}.
  {% elif blanket.cost < test.baseline.cost %}
  {{ say('common.prices.count') | capital }}, even {{ say('common.blanket') }} does better than {{ w.rule }} on the test rows.
  {% elif blanket.cost is known %}
  {{ w.rule | capital }} does no worse than {{ say('common.blanket') }}, so it is the one to beat.
  {% endif %}
  {% if results.baseline == "rule" and config.capacity %}
  Every policy is held to the capacity, and the rule takes those furthest past its cut first.
  {% endif %}
  {% endif %}

strongest_column: |
  {% set best = results.exploration.alone | first %}
  {% set model = results.experiment(results.champion).cv_auc %}
  The strongest single column is {{ label(best) }}, with an AUC of {{ results.exploration.alone[best] | number(2) }} on the train rows;
  the model reaches {{ model | number(2) }} in cross-validation.
  {% if model < 0.55 and results.exploration.alone[best] < 0.55 %}
  Neither is much better than a coin.
  {% endif %}

# `pricing` is count, exposure or hedged.
short_rule: |
  {% set clauses = results.short_rules.get(pricing) %}
  {% set prices = say('common.prices.' ~ pricing) | capital %}
  {% if clauses and clauses[0][0].test == "always" %}
  {{ prices }}, the best short rule is to {{ w.act }} everybody.
  {% elif clauses %}
  {{ prices }}, the short rule is to {{ w.act }} if {{ "this line holds" if clauses | length == 1 else "any of these lines holds" }}:

  {% for clause in clauses %}
  - {% for condition in clause %}{{ say('baselines.condition', it=condition, first=loop.first) }}{{ "." if loop.last else "; and " }}{% endfor +%}
  {% endfor %}

  {{ say('baselines.small_print', conditions=clauses | sum(start=())) }}
  {% elif clauses is not none %}
  {{ prices }}, no short rule does better than {{ say('common.policy', name='nobody') }}.
  {% endif %}
  {% if clauses and config.capacity %}
  If it takes more than the capacity allows, the places are drawn by lot.
  {% endif %}
condition: |
  {{ heading(it.column) if first else label(it.column) }}:
  {{ say('baselines.tests.' ~ it.test.replace(" ", "_"), value=say('baselines.value', it=it)) }}
tests:
  above: over {{ value }}
  at_least: "{{ value }} or more"
  at_most: "{{ value }} or less"
  is: "{{ value }}"
  blank: blank
# Never rounded: applied by hand, the printed rule gives the measured list.
value: |
  {% if it.labels %}
  {% for code in it.labels %}{{ "" if loop.first else " or " if loop.last else ", " }}{{ code }}{% if meaning(it.column, code) != code %} ({{ meaning(it.column, code) }}){% endif %}{% endfor +%}
  {% elif it.value is string %}“{{ it.value }}”
  {% elif it.value is number and config.entry(it.column).style == "percent" %}{{ (100 * it.value) | in_full }}%
  {% elif it.value is number %}{{ it.value | in_full }}
  {% endif %}
  {% set code = it.value if it.value is string else "%.15g" % (it.value or 0) %}
  {% if not it.labels and meaning(it.column, code) != code %}
  ({{ meaning(it.column, code) }})
  {% endif %}
small_print: |
  {% set columns = conditions | map(attribute="column") | list %}
  A blank meets {{ "only a condition that asks for one" if conditions | selectattr("test", "eq", "blank") | list else "no condition" }}.
  {% if results.exploration.special_codes %}
  A special code counts as the number that it is.
  {% endif %}
  {% if config.columns.items() | selectattr(0, "in", columns) | selectattr("1.recode") | list %}
  The values are those after the study’s recodes.
  {% endif %}

short_rule_verdict: |
  {% if case %}
  {% set flat = test.cases["count"] %}
  {% if results.short_rules["count"] %}
  On the test rows and {{ say('common.prices.count') }}, a short rule with no model {{ say('common.beats', lead=flat.short_rule_lead, other=say('common.rival')) }}.
  {% endif %}
  {{ "The model’s list by risk" if config.exposure else "The model" }}
  {{ say('common.beats', lead=flat.over_short_rule, other="the short rule" if results.short_rules["count"] else say('common.policy', name='nobody')) }}.
  {% endif %}

# The same for the list in force, in a line.
short_rule_share: |
  {% if case %}
  {% set clauses = results.short_rules[case.priced_by] %}
  {% set rule %}rule of {{ clauses | length | spelt }} {{ "line" if clauses | length == 1 else "lines" }}, with no model,{% endset %}
  {% if not clauses or clauses[0][0].test == "always" %}
  No rule of a few conditions was found that does better than {{ say('common.policy', name='everybody' if clauses else 'nobody') }}.
  {% elif case.cost is not known %}
  {% elif case.over_short_rule.amount is not known %}
  A {{ rule }} picks almost the same {{ w.units }}, or the same {{ w.bad }}, as another list in this report, so its figures are withheld.
  {% elif case.advice not in ["adopt", "cash"] or case.short_rule_lead.side != "above" %}
  {{ say('common.our_prices') | capital }}, a {{ rule }} {{ say('common.beats', lead=case.short_rule_lead, other=say('common.rival')) }}.
  {{ say('common.ours') | capital }} {{ say('common.beats', lead=case.over_short_rule, other="the short rule") }}.
  {% elif case.over_short_rule.amount > 0 %}
  {{ say('common.our_prices') | capital }}, a {{ rule }} gets {{ (case.short_rule_lead.amount / case.over_baseline.amount) | percent }} of what {{ say('common.ours') }} gains.
  {% if case.over_short_rule.side == "unclear" %}
  The rest could be chance.
  {% else %}
  The model’s lead on that rule is more than chance.
  {% endif %}
  {% else %}
  {{ say('common.our_prices') | capital }}, a {{ rule }} gains as much as {{ say('common.ours') }} does.
  {% endif %}
  {% endif %}

baselines:
  finding: |
    {% if withheld %}Some of these figures rest on too few {{ w.units }} to be shown.
    {% elif not study.priced %}The most accurate policy is “{{ accurate }}”.
    {% elif accurate == cheapest %}Here the most accurate policy is also the best.
    {% else %}The most accurate policy is not the {{ "most profitable" if study.in_money else "cheapest" }}.
    {% endif %}
  note: |
    Test rows{{ ", at the flat price" if config.exposure else "" }}. “Caught” counts the {{ w.bad }} that are {{ w.acted }}.
    {% if config.exposure %}
    “Largest first” gives all the same score, and {{ w.acts }} those whose {{ w.exposure }} makes it worthwhile.
    {% endif %}
  chosen: "{{ say('common.lists.by_risk' if config.exposure else 'common.lists.model') }}"
  columns:
    policy: Policy
    flag_rate: "{{ w.acted | capital }}"
    caught: Caught
    missed: Missed
    false_alarms: False alarms
    accuracy: Accuracy
    cost: "{{ say('common.cost') }}"
    profit: "{{ say('common.profit') }}"
    f2: F2
