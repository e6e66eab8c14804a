headline: |
  {% if config.exposure %}
  {% set by_risk, by_loss = verdicts.standing(test, "by_risk").savings, verdicts.standing(test, "by_expected_loss").savings %}
  If every miss costs the same, the *list by risk*, which takes the riskiest {{ w.units }},
  {{ say('common.saving', share=by_risk["count"]) }} against {{ say('common.rival') }}.
  If a miss costs by the {{ w.exposure }}, that list {{ say('common.saving', share=by_risk["exposure"]) }}.
  The *list by expected loss*, which weighs each risk by the {{ w.exposure }}, then {{ say('common.saving', share=by_loss["exposure"]) }};
  if every miss costs the same, it {{ say('common.saving', share=by_loss["count"]) }}.
  The study tries {{ pricings | spelt }} such *pricings*, and draws a *hedged list* for their mean.
  That list {{ say('money.record', name='hedged', part=test) }}.
  {{ say('lender.cash_verdict') }}
  {% else %}
  {{ say('outcome.tested') }}
  {% endif %}

tested: |
  {% set unseen %}On {{ test.model.rows | number }} {{ w.units }} held back for the test{% endset %}
  {% if not case %}
  {{ unseen }}, the model ranks with an AUC of {{ test.model.roc_auc | number(2) }}, where 0.5 is chance.
  {% if results.threshold is not none %}
  At its threshold it reaches an F2 of {{ test.model.f2 | number(2) }}.
  {% endif %}
  {% elif case.cost is not known %}
  {{ unseen }}, the model’s {{ study.measure }} is withheld: it differs from that of another list by only one or two clients’ amounts.
  {% else %}
  {{ unseen }},
  {% if config.exposure or case.realised %}
  and {{ say('common.our_prices') }},
  {% endif %}
  {{ say('common.ours') }} {{ say('common.beats', lead=case.over_baseline, other=say('common.rival')) }}.
  {% if case.advice in ["blanket", "constant"] %}
  But it does no better than {{ say('outcome.blind') }}, as far as the test can tell.
  {% endif %}
  {{ say('lender.cash_verdict') }}
  {% endif %}

ranking: |
  {% set auc = test.model.roc_auc %}
  {% if auc.side(0.5) == "above" %}
  Of two {{ w.units }}, one bad and one good, the model gives the bad one the higher score {{ auc | percent }} of the time.
  That is its test AUC (95% interval {{ auc | span("number", 2) }}).
  {% else %}
  The test AUC is {{ auc | number(2) }}, with a 95% interval of {{ auc | span("number", 2) }}, where 0.5 is chance.
  {% endif %}
  {{ say('lender.benchmark_verdict') }}

advice: "{{ say('outcome.advised.' ~ (case.advice if case else 'unpriced')) }}"
advised:
  adopt: |
    {{ say('outcome.policy.' ~ case.priced_by) }}
    {% if config.capacity %}
    {% set by_gain = case.priced_by != "count" or results.policy.kind == "own" %}
    Start with {{ "those where acting is expected to gain most" if by_gain else "the riskiest" }}, and stop at {{ config.capacity | share }} of all.
    {% endif %}
  keep: |
    **Keep to {{ say('common.rival') }}.**
    {{ say('common.our_prices') | capital }}, {{ say('common.ours') }} has not shown that it does better.
  blanket: |
    **Do without the model.**
    {{ say('common.our_prices') | capital }}, {{ say('common.ours') }} beats {{ say('common.rival') }}, but is not clearly better than {{ say('outcome.blind') }}.
    Question the costs before acting on either.
  constant: |
    **Do without the model.**
    {{ say('common.ours') | capital }} beats {{ say('common.rival') }}, but is not clearly better than a list that gives every {{ w.unit }} the same score.
  cash: |
    **Do not adopt the model at these costs.**
    It wins on the assumed costs, but the cash that the {{ w.units }} really earned does not bear that out.
    {% if case.realised.over_nobody.side() != "above" and case.realised.nobody > case.realised.baseline %}
    In cash, it does no better than {{ say('common.policy', name='nobody') }}.
    {% else %}
    Keep to {{ say('common.rival') }}, and set the costs from that cash.
    {% endif %}
  unpriced: |
    {% if results.threshold is none %}
    **Set the costs first.**
    Until the study says what a miss and a false alarm cost, it claims no saving and recommends no threshold.
    {% else %}
    **Use {{ results.threshold | exact }} as a working threshold.**
    It was not chosen on costs, so no saving is claimed.
    {% endif %}
policy:
  count: |
    {% if results.policy.kind == "own" %}
    **{{ w.act | capital }} the {{ w.units }} whose expected loss outweighs their expected gain.**
    {% else %}
    **{{ w.act | capital }} the {{ w.units }} whose estimated risk is {{ results.threshold | exact }} or more.**
    {% endif %}
  exposure: |
    **Use the list by expected loss.**
    {{ w.act | capital }} each {{ w.unit }} whose likely loss, priced by {{ w.exposure }}, outweighs the likely cost of a false alarm.
  hedged: |
    **Use the hedged list.**
    {{ w.act | capital }} each {{ w.unit }} whose likely loss outweighs the likely cost of a false alarm, both {{ say('common.prices.hedged') }}.
blind: |
  {% if case.advice == "constant" %}a list drawn by the prices alone, with one score for all
  {% elif case.priced_by == "count" %}{{ say('common.blanket') }}
  {% else %}{{ w.acting }} blindly
  {% endif %}

# What the recommended list gives up.
aims: |
  {% if config.exposure and case.advice == "adopt" %}
  {% if case.priced_by != "count" and verdicts.never_behind(test, "by_risk", case.priced_by.list) %}
  The study’s settings chose this list, but on the test rows the list by risk saves at least as much under every pricing.
  {% elif case.priced_by == "hedged" %}
  {% if verdicts.standing(test, "hedged").savings["count"] < test.saving %}
  Hedging has a price.
  {% endif %}
  {{ say('money.hedging') }}
  {% else %}
  This list is drawn for one price of a miss.
  It {{ say('money.record', name=case.priced_by.list, part=test) }}.
  {% endif %}
  {% endif %}

concerns: |
  {% for concern in test.concerns %}
  {% if concern == "chance" %}
  The model is not shown to rank better than chance.
  {% elif concern == "too good" %}
  An AUC of {{ test.model.roc_auc | number(2) }} is rare in credit risk, so check that no input is known only after the outcome.
  {% elif concern == "one input" %}
  {% set rest = test.without_input %}
  One input, {{ the(rest.column) }}, brings most of the model’s lead:
  without it the test AUC falls from {{ test.model.roc_auc | number(2) }} to {{ rest.roc_auc | number(2) }}.
  {% if rest.lead %}
  {{ say('common.the_list.count') | capital }} then {{ say('common.beats', lead=rest.lead, other=say('common.rival')) }}.
  {% endif %}
  Make sure that it is known when the decision is made.
  {% elif concern == "not calibrated" %}
  The scores are not calibrated, so they should not be read as probabilities.
  {% elif concern == "band understated" %}
  {% for one in test.ratings if one.fit == "understated" %}
  On the test rows the scores understate the risk in rating band {{ one.band }} (scores {{ say('scorecard.ratings.scores', one=one) }}).
  {% endfor %}
  {% elif concern == "benchmark wins" %}
  The score in use, {{ label(config.benchmark) }}, ranks better than the model.
  {% elif concern == "short rule wins" %}
  A short rule with no model does better than {{ say('common.ours') }} on the test rows.
  {% elif concern == "challenger wins" %}
  {% for id, one in (results.finalists.items() | selectattr("1.lead.side", "eq", "above") | sort(attribute="1.lead.amount"))[-1:] %}
  On the validation rows, “{{ say('common.change', id=id) }}” {{ say('common.beats', lead=one.lead, other='the chosen model') }}.
  {% else %}
  On the validation rows, another model does better than the chosen one.
  {% endfor %}
  {% endif %}
  {% endfor %}

recommendation: |
  {{ say('outcome.advice') }}
  {{ say('outcome.aims') }}
  {{ say('outcome.concerns') }}

recommendations: |
  {% set advice = case.advice if case else "unpriced" %}
  {% set gaps = [results.fairness.compared, results.fairness.widest] | select | selectattr("clear") | map(attribute="column") | unique | list %}
  - {{ say('outcome.advice') }}
  {% if advice == "adopt" %}
    Expect to {{ w.act }} {{ case.flag_rate | percent }} of {{ w.units }}, and to reach {{ case.recall | percent }} of the {{ w.bad }}.
  {% endif %}
  {% if config.exposure %}
  - **Measure what a miss and a false alarm cost.**
    The records of past losses would show which pricing is nearest, and the list can then be drawn for that one.
  {% endif %}
  {% if test.concerns %}
  - **Weigh the warnings.**
    {{ say('outcome.concerns') }}
  {% endif %}
  {% if advice == "adopt" and study.assumes_prevention and case.tipping_point %}
  - **Start with a trial.**
    Hold back a random share of the list, to measure how much of the loss {{ w.acting }} prevents.
    The list pays only if that is more than {{ case.tipping_point | percent }}.
  {% endif %}
  {% if gaps %}
  - **Review the rates by {{ gaps | map("labelled", config) | listing }} before any launch.**
    What gap to accept, and at what price, is a choice for the business and for compliance.
  {% endif %}
  {% if advice in ["adopt", "unpriced"] %}
  - **Check every month.**
    Compare the inputs and scores with this study, and the outcomes once they are known.
  {% endif %}

limits: |
  {% if results.split.train.months %}
  - **Recent outcomes may be incomplete.**
    The latest {{ w.units }}, which form the test, may have had less time to go bad.
  {% else %}
  - **There is no check across time.**
    The split is random, so the test cannot show how the model ages.
  {% endif %}
  {% if study.priced %}
  - **The costs are assumptions.**
    The list and the result move with them.
  {% endif %}
  - **The intervals cover sampling only.**
    They hold the fitted model fixed, and allow for no change in the population.

against_reference: |
  {% if test.over_reference and results.champion != results.reference %}
  {{ say('common.prices.count') | capital }}, the champion{{ "’s list by risk" if config.exposure else "" }}
  {{ say('common.beats', lead=test.over_reference, other="the " ~ say('common.lists.reference') | lower) }}.
  {% endif %}

test:
  finding: |
    {% if study.in_money %}
    At the assumed costs the model makes {{ say('common.cash', value=test.model.profit) }},
    against {{ say('common.cash', value=test.baseline.profit) }} for {{ say('common.rival') }}.
    {% elif case %}
    {{ say('common.our_prices') | capital }}, {{ say('common.ours') }} costs {{ case.cost | number }},
    against {{ case.baseline_cost | number }} for {{ say('common.rival') }}.
    {% else %}
    The model’s test AUC is {{ test.model.roc_auc | number(3) }}.
    {% endif %}
  note: |
    The {{ test.model.rows | number }} test rows, with 95% intervals.
    {% if case %}
    {{ "Profits" if study.in_money else "Costs" }} are in {{ say('common.unit') }}.
    {% endif %}
    {% if config.exposure %}
    The short rule is the one made for the flat price.
    {% endif %}
    {% if case and results.champion != results.reference %}
    {% if results.policy.kind == "own" %}
    The {{ say('common.lists.reference') | lower }} follows the champion’s policy, a break-even for each {{ w.unit }}.
    {% else %}
    The {{ say('common.lists.reference') | lower }}’s threshold is {{ test.reference.threshold | cut }}, from a search on the validation rows
    {{- ", held to the capacity" if config.capacity else "" }}.
    {% endif %}
    {% endif %}
  columns:
    measure: Measure
    in_force: "{{ say('common.lists.' ~ test.priced_by.list) }}"
    model: "{{ say('common.lists.by_risk' if config.exposure else 'common.lists.model') }}"
    reference: "{{ say('common.lists.reference') }}"
    short_rule: "{{ say('common.lists.short_rule') }}"
    baseline: "{{ say('common.lists.baseline') }}"
  measures:
    profit: Profit
    own_cost: Cost {{ say('common.our_prices') }}
    cost: Cost{{ " at the flat price" if config.exposure else "" }}
    flag_rate: "{{ w.acted | capital }}"
    recall: Recall
    precision: Precision
    false_alarm_rate: False-alarm rate
    f2: F2
    roc_auc: AUC
    gini: Gini
    ks: KS
    average_precision: Average precision
    brier: Brier score

periods:
  finding: By period, the AUC runs from {{ aucs | min | number(2) }} to {{ aucs | max | number(2) }}.
  note: With 95% intervals. The share {{ w.acted }} is under {{ say('common.ours') }}.
  validation: Validation rows
  test: Test rows
  columns:
    period: Period
    rows: "{{ w.units | capital }}"
    bad_rate: "{{ w.rate | capital }}"
    mean_score: Mean score
    flag_rate: "{{ w.acted | capital }}"
    roc_auc: AUC
