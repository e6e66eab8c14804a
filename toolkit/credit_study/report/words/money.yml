# Every passage here is empty in a study that has no `exposure`.
verdict: |
  {% if config.exposure %}
  The list by risk {{ say('money.record', name='by_risk', part=test) }}.
  The list by expected loss {{ say('money.record', name='by_expected_loss', part=test) }}.
  The hedged list {{ say('money.record', name='hedged', part=test) }}.
  {% else %}
  This study has no second pricing, so there is nothing to compare.
  {% endif %}

# How one list stands against the baseline, over all of the pricings.
record: |
  {% set found = verdicts.standing(part, name) %}
  {{ say('money.records.' ~ found.verdict, found=found, rival=say('common.rival'), all=pricings | spelt) }}
records:
  withheld: differs from another list by only one or two clients’ amounts, so its savings are withheld
  everywhere: beats {{ rival }} under all {{ all }} pricings
  in_part: clearly beats {{ rival }} under {{ found.ahead | spelt }} of the {{ all }} pricings, and clearly loses under none
  mixed: clearly beats {{ rival }} under {{ found.ahead | spelt }} of the {{ all }} pricings, but loses under {{ found.behind | spelt }}
  nowhere: |
    does not clearly beat {{ rival }} under any of the {{ all }} pricings
    {%- if found.behind %}, and loses under {{ found.behind | spelt }}{% endif %}

pricing: |
  {% if config.exposure %}
  A *pricing* says what each {{ w.unit }}’s miss and false alarm would cost, and the study tries {{ pricings | spelt }}.
  Each keeps the average cost of both mistakes, and shares it out differently.
  At the *flat price*, every miss costs the same.
  In the second pricing, a miss costs in proportion to the {{ w.exposure }} ({{ formula(config.exposure) }}).
  In the next two, half or all of a false alarm’s cost does so too.
  {% if config.other_exposures %}
  {{ "The last measures" if config.other_exposures | length == 1 else "The others measure" }} what is at stake in another way.
  {% endif %}

  The same scores give three lists.
  The *list by risk* takes those whose score reaches the threshold.
  The *list by expected loss* takes those whose score, times their own cost of a miss under the second pricing, outweighs the likely cost of a false alarm.
  The *hedged list* does the same at the mean of all {{ pricings | spelt }}, which is the best choice for someone who holds them equally likely.
  {% if config.capacity %}
  Each list stops at the capacity.
  {% endif %}
  {% endif %}

# What the hedged list gives up, beside the list by risk.
hedging: |
  {% if config.exposure %}
  {% set hedged, by_risk = test.cases["hedged"], test.cases["count"] %}
  If every miss does cost the same, the hedged list saves {{ verdicts.standing(test, "hedged").savings["count"] | percent }},
  and the list by risk {{ test.saving | percent }}.
  The hedged list reaches {{ hedged.recall | percent }} of the {{ w.bad }}, and the list by risk {{ by_risk.recall | percent }}.
  {{ say('money.group_reach', ours=hedged) }}
  {% endif %}
group_reach: |
  {% set gap = results.fairness.compared %}
  {% for after in (ours.slices[gap.column] if gap else []) if after.group == gap.groups[0] %}
  {% for before in test.model.slices[gap.column] if before.group == after.group %}
  {{ say('common.among', column=gap.column, name=after.group) | capital }}, those shares are {{ after.recall | percent }} and {{ before.recall | percent }}.
  {% endfor %}
  {% endfor %}

why: |
  {% if config.exposure %}
  {% set lists = test.lists %}
  {% if lists.by_risk.owing_nothing > 0 %}
  Of the list by risk, {{ lists.by_risk.owing_nothing | percent }} has no {{ w.exposure }} at all.
  {% if results.baseline == "rule" %}
  Under {{ w.rule }} that share is {{ "higher still, at " if lists.baseline.owing_nothing >= lists.by_risk.owing_nothing + 0.01 else "" }}{{ lists.baseline.owing_nothing | percent }}.
  {% endif %}
  {% endif %}
  The list by expected loss reaches {{ lists.by_expected_loss.exposure_share | percent }} of the {{ w.exposure }} that {{ w.bad }} hold.
  {{ w.acting | capital }} by {{ w.exposure }} alone, largest first and with no model, reaches {{ lists.largest.exposure_share | percent }}.
  {% endif %}

model_or_price: |
  {% if config.exposure %}
  {% set by_loss, hedged = test.cases["exposure"], test.cases["hedged"] %}
  Each list has a short rule made for the same prices.
  {{ say('common.prices.exposure') | capital }}, the list by expected loss {{ say('common.beats', lead=by_loss.over_short_rule, other="its rule") }}.
  {{ say('common.prices.hedged') | capital }}, the hedged list {{ say('common.beats', lead=hedged.over_short_rule, other="its rule") }}.
  {% if test.price_outweighs_model %}
  Drawing the list for the right price gains more than the choice of model does: by {{ w.exposure }},
  the list by expected loss is {{ by_loss.over_by_risk.share | percent }} cheaper than the list by risk.
  {% endif %}
  {% endif %}

fragility: |
  {% if config.exposure %}
  {% set by_loss, hedged = test.cases["exposure"], test.cases["hedged"] %}
  - **The price of a false alarm.**
    If a miss loses the whole {{ w.exposure }}, the second pricing puts a false alarm at {{ say('common.cash', value=test.by_exposure.false_alarm_worth | rough) }}{{ "" if w.currency else " of it" }}.
    If it costs much less, or much more, each list should be drawn again.
  {% if hedged.without_largest %}
  - **The largest {{ w.units }}.**
    Set aside the 5% with the highest {{ w.exposure }}, and the hedged list saves {{ hedged.without_largest.share | percent }} at its own prices,
    against {{ hedged.over_baseline.share | percent }} with them.
    For the list by expected loss the figures are {{ by_loss.without_largest.share | percent }} and {{ by_loss.over_baseline.share | percent }}.
  {% endif %}
  - **Another sample.**
    On the validation rows, the hedged list {{ say('money.record', name='hedged', part=validation) }}.
    At the flat price it saves {{ verdicts.standing(validation, "hedged").savings["count"] | percent }} there, and the list by risk {{ validation.saving | percent }}.
  {% endif %}

pricings:
  count: Every miss costs the same
  exposure: A miss costs by {{ w.exposure }}
  exposure_half_alarm: By {{ w.exposure }}, and half of a false alarm too
  exposure_all_alarm: By {{ w.exposure }}, and all of a false alarm too
  other: A miss costs by {{ stake }}

both_ways:
  finding: "{{ say('common.ours') | capital }} {{ say('money.record', name=case.priced_by.list, part=test) }}."
  note: |
    Saving on {{ say('common.rival') }}, with 95% intervals, on {{ w.units }} held back for the test.
    Blue is a gain and orange a loss; a pale bar could be chance.
  alt: |
    Three bar charts, with a bar for each pricing.
    {% for name, savings in lists.items() %}
    {{ say('common.lists.' ~ name) }}: {{ savings | map("percent") | listing }}.
    {% endfor %}

priced:
  finding: |
    At its worst, the hedged list is {{ (100 * verdicts.standing(test, "hedged").regret) | round | counted("point") }} behind the best list,
    against {{ (100 * verdicts.standing(test, "by_risk").regret) | number }} for the list by risk
    and {{ (100 * verdicts.standing(test, "by_expected_loss").regret) | number }} for the list by expected loss.
  note: |
    Saving on {{ say('common.rival') }}, on the test rows, with paired 95% intervals.
    Each list is drawn once, and then judged under every pricing.
    The last four columns need no model.
  regret: Most points behind the best
  columns:
    pricing: Pricing
    by_risk: By risk
    by_expected_loss: By expected loss
    hedged: Hedged
    short_rule: Short rule, flat
    short_rule_exposure: Short rule, by {{ w.exposure }}
    short_rule_hedged: Short rule, hedged
    largest: Largest first

reach:
  finding: |
    {% set hedged = test.lists.hedged %}
    The hedged list {{ w.acts }} {{ hedged.flag_rate | percent }} of {{ w.units }},
    and reaches {{ hedged.recall | percent }} of the {{ w.bad }} and {{ hedged.exposure_share | percent }} of their {{ w.exposure }}.
  note: |
    Test rows, with the list in force in bold.
    {% if results.fairness.compared %}
    The gap is how often {{ w.good }} are {{ w.acted }}, by {{ label(results.fairness.compared.column) }}:
    {{ say('common.pair', gap=results.fairness.compared) }}, with its 95% interval.
    {% endif %}
  columns:
    list: List
    flag_rate: "{{ w.acted | capital }}"
    recall: "{{ w.bad | capital }} reached"
    exposure_share: Their {{ w.exposure }} reached
    ratio: Gap
    owing_nothing: Listed with no {{ w.exposure }}
    ratio_owing: Gap without those

boundaries:
  finding: The list by risk ignores the {{ w.exposure }}. By expected loss, the larger it is, the less risk it takes to be {{ w.acted }}.
  note: |
    Each list takes the {{ w.units }} above its line.
    {% if config.data.public %}
    The dots are a sample of the test rows, with {{ w.bad }} in orange; the most extreme amounts are drawn at the edges.
    {% endif %}
    {% if empty %}
    The stripe holds the {{ w.units }} with no {{ w.exposure }}.
    {% endif %}
    {% if config.other_exposures %}
    The hedged line is a median, since it depends on what else is at stake.
    {% endif %}
  alt: Chart of score against {{ w.exposure }}, with a line for each list. The line of the list by risk is level, at {{ results.threshold | percent }}.
  x: "{{ w.exposure | capital }}{{ ', ' ~ w.currency if w.currency else '' }}"
  y: Score
  nothing: "0"
