volume_verdict: |
  {% if case and results.baseline == "rule" %}
  {% set ours, theirs, list = test.model.flag_rate, test.baseline.flag_rate, say('common.the_list.count') %}
  {% set gain, picks = test.cases["count"].over_baseline, test.same_volume_lead %}
  {% if ours | percent == theirs | percent %}
  On the test rows, {{ list }} and {{ w.rule }} both {{ w.act }} {{ ours | percent }} of {{ w.units }}, so any difference comes from the picks.
  {% else %}
  On the test rows {{ list }} {{ w.acts }} {{ ours | percent }} of {{ w.units }}, where {{ w.rule }} {{ w.acts }} {{ theirs | percent }}.
  Held to the rule’s number of {{ w.actions }}, it {{ say('common.beats', lead=picks, other="the rule") }}.
  {% if gain.side == "above" and picks.amount < gain.amount and ours is known and theirs is known %}
  {% if picks.side == "above" %}
  So a better choice of {{ w.units }} brings {{ (picks.amount / gain.amount) | percent }} of its gain,
  and {{ "more" if ours > theirs else "fewer" }} {{ w.actions }} bring the rest.
  {% else %}
  So its gain may all come from making {{ "more" if ours > theirs else "fewer" }} {{ w.actions }}.
  {% endif %}
  {% endif %}
  {% endif %}
  {% endif %}

assumption: |
  {% if study.assumes_prevention %}
  The costs assume that {{ w.acting }} prevents the whole loss, which this data cannot show.
  {% if case.advice == "adopt" and case.tipping_point %}
  {{ say('common.ours') | capital }} beats {{ say('common.rival') }} only if more than {{ case.tipping_point | percent }} of it is prevented.
  {% elif case.advice == "adopt" and case.tipping_point == 0 %}
  {{ say('common.ours') | capital }} beats {{ say('common.rival') }} however little is prevented.
  {% endif %}
  {% endif %}

two_samples: |
  {% if study.in_money and not results.assumptions %}
  The study’s settings name no other values to try, so only one set of costs is shown.
  {% endif %}
  {% if case and not study.in_money %}
  {% set here, there = validation.in_force.over_baseline.share | percent, case.over_baseline.share | percent %}
  To try other settings is to make a choice, so they are tried on the validation rows.
  {% if here != there %}
  Those are different {{ w.units }}: {{ say('common.ours') }} saves {{ here }} on them, and {{ there }} on the test rows.
  {% endif %}
  {% endif %}

volume: &volume
  finding: The riskiest fifth of {{ w.units }} hold {{ fifth | percent }} of the {{ w.bad }}.
  note: |
    Test rows, taken in order of score{{ ", at the flat price" if config.exposure else "" }}.
    {% if config.capacity %}
    The shaded part is beyond the capacity.
    {% endif %}
  alt: Line chart of the share of {{ w.bad }} caught against the share of {{ w.units }} {{ w.acted }}.
  x: Share of {{ w.units }} {{ w.acted }}
  recall: Share of {{ w.bad }} caught
  cost: "{{ say('common.profit' if study.in_money else 'common.cost') }}"
  fifth: "Riskiest fifth: {{ fifth | percent }}"
first_volume: *volume

prevention:
  finding: |
    If {{ w.acting }} prevents only half of a loss,
    the saving of {{ say('common.ours') }} goes from {{ case.prevented[-1] | percent }} to {{ case.prevented[5] | percent }}.
  note: |
    Saving on {{ say('common.rival') }}, on the test rows.
    {% if config.exposure %}
    Each list is judged at the prices that it was drawn for.
    {% endif %}
  alt: Line chart of the saving against the share of a loss that is prevented. {{ marks | listing }}.
  x: Share of a loss that {{ w.acting }} prevents
  y: Saving
  mark: "{{ list }}{{ ': pays from ' ~ at | percent if at else '' }}"

swap:
  finding: |
    {{ say('common.the_list.count') | capital }} adds {{ test.swap.ours.rows | counted(w.unit, w.units) }} to the rule’s list,
    and drops {{ test.swap.theirs.rows | number }}.
  note: The swap table, on the test rows. {{ say('common.swap_withheld', swap=test.swap) }}
  columns: {list: "{{ w.acted | capital }} by", rows: "{{ w.units | capital }}", bad: "{{ w.bad | capital }}", bad_rate: "{{ w.rate | capital }}"}
  cells: {both: Both, ours: "{{ say('common.the_list.count') | capital }} alone", theirs: The rule alone, neither: Neither}

cost_ratios: &cost_ratios
  finding: |
    {% if first.threshold == last.threshold %}The threshold stays at {{ first.threshold | cut }} whatever a miss costs.
    {% else %}As a miss goes from {{ first.ratio | amount }} to {{ last.ratio | amount }} false alarms, the threshold moves from {{ first.threshold | cut }} to {{ last.threshold | cut }}.
    {% endif %}
  note: |
    Validation rows{{ ", for the list by risk at a flat price" if config.exposure else "" }}.
    {% if not study.priced %}
    These are what each price would imply, not recommendations.
    {% elif results.baseline == "rule" %}
    Savings are on {{ w.rule }}.
    {% else %}
    Savings are on the cheaper of {{ w.acting }} nobody and everybody.
    {% endif %}
    {% if study.priced %}
    The last column judges the list redrawn for that price; the list kept is the one drawn for the study’s own price.
    {% endif %}
  columns:
    ratio: Cost of a miss
    threshold: Threshold
    flag_rate: "{{ w.acted | capital }}"
    recall: "{{ w.bad | capital }} caught"
    false_alarm_rate: "{{ w.good | capital }} {{ w.acted }}"
    saving: Saving
    saving_held: With the list kept
    advice: Does it pay?
  advice: {adopt: "yes", keep: not clearly, blanket: no better than all or none, constant: no better than one score for all, unpriced: ""}
implied: *cost_ratios

assumptions:
  finding: |
    {% set gains = results.assumptions | map(attribute="model") | select("known") | list %}
    {% if gains | length > 1 %}
    The model’s profit runs from {{ say('common.cash', value=gains | min) }} to {{ say('common.cash', value=gains | max) }} as the assumptions vary{{ ", among the cases that may be shown" if gains | length < results.assumptions | length else "" }}.
    {% endif %}
  note: Profit on the validation rows, in {{ say('common.unit') }}, with the study’s kind of policy drawn again for each case.
  columns:
    assume: "{{ results.assumptions[0].assume | join(', ') | replace('_', ' ') | capital }}"
    nobody: "{{ say('common.lists.nobody') }}"
    baseline: "{{ say('common.lists.baseline') }}"
    model: Model
    flag_rate: "{{ w.acted | capital }}"
