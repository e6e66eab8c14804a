# The audit is of the list in force. `found` has a passage for each way that it can come out.
verdict: |
  {% set status, proxy = verdicts.audit(results), results.fairness.proxy %}
  {{ say('fairness.found.' ~ status) }}
  {% if status == "confirmed" and proxy %}
  The model never reads {{ label(results.fairness.compared.column) }}, but the list has a {{ "" if proxy.explained >= 0.75 else "partial " }}stand-in: {{ the(proxy.column) }}.
  {% endif %}
  {% if test.priced_by != "count" and results.fairness.compared %}
  {{ say('fairness.shift', ours=case) }}
  {% endif %}
  {{ say('fairness.others') }}
found:
  not_audited: The study has no audit column, so fairness between groups was not checked.
  too_small: The audit groups are too small to compare, so fairness between them is unknown.
  no_gap: |
    No gap was found by {{ results.fairness.columns | map("labelled", config) | listing("or") }}: on the validation rows,
    the false-alarm rates of {{ say('common.ours') }} differ by no more than chance allows.
    A small gap could go unseen.
  elsewhere: "" # the gap is not between the groups that the settings name
  unchecked: |
    {% set gap = results.fairness.compared %}
    There is a gap by {{ label(gap.column) }}, though the test rows give no ratio to check it against.
    On the validation rows, under {{ say('common.ours') }}, {{ say('common.as_often', gap=gap, ratio=gap.ratio) }}.
  remedied: |
    {{ say('fairness.tested') }}
    That is with a fairness option; without it, the ratio was {{ results.fairness.compared.ratio | number(2) }} on the validation rows.
  unconfirmed: |
    {{ say('fairness.tested') }}
    That does not confirm the gap of {{ results.fairness.compared.ratio | number(2) }} seen on the validation rows.
  confirmed: "{{ say('fairness.tested') }}"
tested: |
  On the test rows{% if config.exposure %}, under {{ say('common.ours') }}{% endif %},
  {{ say('common.as_often', gap=results.fairness.compared, ratio=test.listed.ratio) }}
  (95% interval {{ test.listed.ratio | span("number", 2) }}).
others: |
  {% set found = results.fairness %}
  {% set named = found.compared and found.compared.clear %}
  {% if found.widest and not (named and found.widest == found.compared) %}
  There is {{ "also " if named else "" }}a gap{{ " between other groups" if named and found.widest.column == found.compared.column else "" }} by {{ label(found.widest.column) }}.
  On the validation rows, under {{ say('common.ours') }}, {{ say('common.as_often', gap=found.widest, ratio=found.widest.ratio) }}.
  {% endif %}
  {% set unjudged = config.with_role("audit") | reject("in", found.columns) | list %}
  {% if found.columns and unjudged %}
  The groups by {{ unjudged | map("labelled", config) | listing }} are too small to compare.
  {% endif %}

# For the first page: the list in force, with no interval.
brief: |
  {% set status, gap = verdicts.audit(results), results.fairness.compared %}
  {% if status == "confirmed" %}
  There is a gap by {{ label(gap.column) }}{% if config.exposure %} under {{ say('common.ours') }}{% endif %}: {{ say('common.as_often', gap=gap, ratio=test.listed.ratio) }}.
  {% else %}
  {{ say('fairness.found.' ~ status) }}
  {% endif %}
  {{ say('fairness.others') }}

# The list by risk beside `ours`, the list in force.
shift: |
  {% set before, after, gap = test.model.ratio, ours.ratio, results.fairness.compared %}
  On the test rows, the ratio of false-alarm rates by {{ label(gap.column) }} ({{ say('common.pair', gap=gap) }}) is {{ after | number(2) }} under {{ say('common.the_list.' ~ ours.priced_by) }},
  and {{ before | number(2) }} (95% interval {{ before | span("number", 2) }}) under the list by risk,
  which is {{ {"unclear": "no clear difference", "above": "clearly lower", "below": "clearly higher"}[ours.gap_change.side()] }}.

gap_detail: |
  {% set found = results.fairness %}
  {% set gap = found.compared %}
  {% if found.widest %}
  The gap by {{ label(found.widest.column) }} was found on the validation rows,
  where it holds after allowing for {{ found.pairs | counted("comparison") }} between groups.
  {% endif %}
  {% if gap and gap.clear %}
  {% set theirs = test.baseline.ratio %}
  {% if results.baseline == "rule" %}
  Under {{ w.rule }} the ratio by {{ label(gap.column) }} on the test rows is {{ theirs | number(2) }} (95% interval {{ theirs | span("number", 2) }}).
  {% set owing = test.lists.baseline.ratio_owing %}
  {% if test.lists.baseline.owing_nothing > 0 %}
  Among {{ w.units }} with some {{ w.exposure }}, the rule’s ratio is {{ owing | number(2) }} ({{ owing | span("number", 2) }})
  {{- ", so it has a gap too" if owing.side(1) == "above" else "" }}.
  {% endif %}
  {% endif %}
  {% set groups = test.model.slices[gap.column] %}
  {% for first in groups if first.group == gap.groups[0] %}
  {% for second in groups if second.group == gap.groups[1] %}
  The two groups’ own {{ w.rate }}s are {{ first.bad_rate | percent }} and {{ second.bad_rate | percent }}.
  {% endfor %}
  {% endfor %}
  {% endif %}

on_test: |
  {% set gap, ratio = results.fairness.compared, test.listed.ratio %}
  {% if gap and gap.clear and results.fairness.base == results.champion and ratio is known %}
  The test {{ "confirms" if ratio.side(1) == "above" else "does not confirm" }} the gap by {{ label(gap.column) }}{% if config.exposure %} under {{ say('common.ours') }}{% endif %}.
  {% endif %}

proxy_verdict: |
  {% set found = results.fairness %}
  {% set proxy, gap = found.proxy, found.compared %}
  {% if proxy %}
  Here the closest is {{ the(proxy.column) }}.
  {% for first in proxy.spread if first.group == gap.groups[0] %}
  {% for second in proxy.spread if second.group == gap.groups[1] and second.share | percent != first.share | percent %}
  On the validation rows it is {{ say('fairness.inside') }} in {{ first.share | percent }} of cases {{ say('common.among', column=gap.column, name=first.group) }},
  and in {{ second.share | percent }} {{ say('common.among', column=gap.column, name=second.group) }}.
  {% endfor %}
  {% endfor %}
  On the train rows, the groups’ difference in {{ the(proxy.column) }} would by itself give {{ "the whole gap, or more" if proxy.explained >= 1 else proxy.explained | percent ~ " of the gap" }}.
  {% elif gap and gap.clear %}
  No single input accounts for the gap.
  {% else %}
  With no clear gap between the groups compared, there is no proxy to name.
  {% endif %}
inside: |
  {% set proxy = results.fairness.proxy %}
  {% if proxy.cut is none %}{{ meaning(proxy.column, proxy.value) }}
  {% else %}up to {{ proxy.cut | share if config.entry(proxy.column).style == "percent" else proxy.cut | amount }}
  {% endif %}
outside: |
  {% set proxy = results.fairness.proxy %}
  {% if proxy.cut is none %}any other
  {% else %}over {{ proxy.cut | share if config.entry(proxy.column).style == "percent" else proxy.cut | amount }}
  {% endif %}

adding_the_column: |
  {% set found = results.fairness %}
  {% if not (found.compared and found.compared.clear and found.with_column) %}
  {% elif found.compared.ratio | number(2) == found.with_column | number(2) %}
  Letting the model read {{ label(found.compared.column) }} itself, which the study’s policy bars,
  would leave the ratio on the validation rows at {{ found.with_column | number(2) }}.
  {% else %}
  Letting the model read {{ label(found.compared.column) }} itself, which the study’s policy bars,
  would take the ratio on the validation rows from {{ found.compared.ratio | number(2) }} to {{ found.with_column | number(2) }}.
  {% endif %}

price: |
  {% set found = results.fairness %}
  {% if not found.compared or not found.compared.clear %}
  No gap is clear between the groups compared, so there is nothing here to pay for.
  {% elif found.fairest %}
  {% set base, best = found.options[0], found.fairest %}
  {% set drop = found.options | selectattr("kind", "eq", "drop") | first | default(none) %}
  {% set drop_all = found.options | selectattr("kind", "eq", "drop-all") | first | default(none) %}
  {% set far = "that far" if best.kind == ("drop-all" if drop_all else "drop") else "to " ~ best.ratio | number(2) %}
  {{ say('fairness.removal', base=base, drop=drop, drop_all=drop_all, proxy=found.proxy) }}
  {{ say('fairness.narrowing', base=base, best=best, far=far) }}
  {% endif %}
# `drop` is the option without the proxy, and `drop_all` is also without what is built from it.
removal: |
  {% if drop %}
  Without {{ the(proxy.column) }}, the ratio goes from {{ base.ratio | number(2) }} to {{ drop.ratio | number(2) }}.
  {% endif %}
  {% if drop_all %}
  Without {{ "it" if drop else the(proxy.column) }} or anything built from it, the ratio is {{ drop_all.ratio | number(2) }}.
  {% endif %}
narrowing: |
  {% if best.kind == "base" %}
  No option brings the ratio nearer to 1.
  {% elif not best.lead %}
  The ratio can be brought {{ far }}, which takes overall recall from {{ base.recall | percent }} to {{ best.recall | percent }}.
  {% elif best.lead.amount is not known %}
  The ratio can be brought {{ far }}; that list is within a few clients of another, so its price is withheld.
  {% elif best.lead.side == "above" %}
  The ratio can be brought {{ far }} at no price at all.
  {% elif best.lead.amount >= 0 %}
  The ratio can be brought {{ far }} at no price that the data can show.
  {% elif best.lead.side == "unclear" %}
  The ratio can be brought {{ far }} for about {{ say('fairness.extra', lead=best.lead) }}, which the data cannot tell from nothing.
  {% else %}
  The ratio can be brought {{ far }}, for about {{ say('fairness.extra', lead=best.lead) }}.
  {% endif %}
extra: |
  {% if study.in_money %}{{ say('common.cash', value=-lead.amount) }} in profit
  {% else %}{{ (-lead.share) | percent }} more cost
  {% endif %}

slices:
  finding: |
    Under {{ say('common.ours') }},
    {% if rates | min | percent == rates | max | percent %}the false-alarm rate is {{ rates[0] | percent }} in every group large enough to judge.
    {% else %}the false-alarm rate runs from {{ rates | min | percent }} to {{ rates | max | percent }} between the groups drawn.
    {% endif %}
  note: |
    Test rows, with 95% intervals.
    {% if test.priced_by != "count" %}
    {{ say('common.ours') | capital }} is in {{ "black" if test.priced_by == "hedged" else "green" }}.
    {% endif %}
    {% if test.priced_by != "count" or results.baseline == "rule" %}
    {{ say('common.the_list.count') | capital }} is in blue{% if results.baseline == "rule" %}, and {{ w.rule }} in orange{% endif %}.
    {% endif %}
    {% if small %}
    Groups too small to judge are not drawn.
    {% endif %}
  alt: Dot plots by group. The false-alarm rates are {{ listed | listing }}.
  false_alarm_rate: "{{ w.good | capital }} {{ w.acted }}"
  recall: "{{ w.bad | capital }} reached"
  row: "{{ heading(column) }}: {{ say('common.group', column=column, group=group) }}"

slice_table:
  finding: Whom {{ say('common.ours') }} {{ w.acts }}, group by group.
  note: Test rows, with 95% intervals. A dagger marks a group too small to judge.
  columns:
    group: Group
    rows: "{{ w.units | capital }}"
    bad_rate: "{{ w.rate | capital }}"
    flag_rate: "{{ w.acted | capital }}"
    false_alarm_rate: False-alarm rate
    recall: Recall
    roc_auc: AUC

proxy:
  finding: |
    {% set found = results.fairness %}
    The closest proxy for {{ label(found.compared.column) }} is {{ the(found.proxy.column) }}.
  note: The proxy charts, for {{ say('common.ours') }} on the validation rows, with 95% intervals. Groups too small to judge are not drawn.
  alt: Two charts by {{ label(results.fairness.compared.column) }}. {{ say('fairness.proxy_verdict') }}
  spread: |
    {% set proxy = results.fairness.proxy %}
    {% if proxy.cut is none %}{{ heading(proxy.column) }}: {{ say('fairness.inside') }}
    {% else %}{{ heading(proxy.column) }}: the middle half
    {% endif %}
  rates: False-alarm rate, by {{ label(results.fairness.proxy.column) }}
  whole: All
  inside: "{{ say('fairness.inside') | capital }}"
  outside: "{{ say('fairness.outside') | capital }}"

remedies:
  base: As fitted
  drop: Proxy removed
  drop-all: No proxy or features
  fair1: Penalty 1
  fair2: Penalty 2
  fair3: Penalty 3
  fair4: Penalty 4

frontier:
  finding: |
    {% set base, best = results.fairness.options[0], results.fairness.fairest %}
    {% if best.kind == "base" %}No option narrows the gap.
    {% else %}The ratio can go from {{ base.ratio | number(2) }} to {{ best.ratio | number(2) }}.
    {% endif %}
  note: The frontier, for {{ say('common.ours') }} on the validation rows. The upright line marks equal rates.
  alt: Scatter chart of the options. {{ listed | listing }}.
  x: Ratio of false-alarm rates, {{ say('common.pair', gap=results.fairness.compared) }}
  y: "{{ say('common.profit' if study.in_money else 'common.cost') if study.priced else 'Recall' }}"

options:
  finding: |
    {% set gap, base, best = results.fairness.compared, results.fairness.options[0], results.fairness.fairest %}
    At the narrowest gap, {{ best.group_recall | percent }} of the {{ w.bad }} are reached {{ say('common.among', column=gap.column, name=gap.groups[0]) }},
    against {{ base.group_recall | percent }} as fitted.
  note: |
    {{ say('common.ours') | capital }} on the validation rows, with 95% intervals.
    The last columns describe that group, whose {{ w.rate }} is {{ results.fairness.options[0].group_bad_rate | percent(1) }}: a lower mean score understates its risk.
    {% if results.fairness.options | selectattr("kind", "eq", "fair1") | list %}
    The penalised fits use {{ label(results.fairness.compared.column) }} in training, never in scoring.
    {% endif %}
  columns:
    option: Option
    id: Id
    cost: "{{ say('common.cost') }}"
    profit: "{{ say('common.profit') }}"
    recall: Recall
    ratio: Ratio
    group_recall: Group’s recall
    group_score: Group’s mean score
