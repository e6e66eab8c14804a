spread_of_rates: |
  {% set known = results.exploration.rates[name] | selectattr("bad_rate", "known") | rejectattr("kind", "eq", "pooled") | list %}
  {% set rates = (known | selectattr("rows", "ge", 100) | list or known) | map(attribute="bad_rate") | list %}
  {% if rates | length > 1 %}
  {% set withheld = results.exploration.rates[name] | rejectattr("bad_rate", "known") | selectattr("rows", "ge", 100) | list %}
  The {{ w.rate }} ranges from {{ rates | min | percent }}
  to {{ rates | max | percent }} by {{ label(name) }}{{ ", among the groups that may be shown" if withheld else "" }}.
  {% endif %}

tail: |
  {% set spread = results.exploration.amounts.get(name) %}
  {% if spread %}
  On the train rows the median {{ label(name) }} is {{ w.currency }}{{ spread.median | amount }},
  and the {{ "largest is" if config.data.public else "largest are around" }} {{ say('common.cash', value=spread.top) }}.
  {% endif %}

rates:
  finding: "{{ say('exploration.spread_of_rates', name=names[0]) }}"
  note: Train rows, with the number of {{ w.units }} in each group. Groups of under {{ fewest }} are not drawn{{ "" if config.data.public else ", nor those withheld for privacy" }}.
  alt: |
    Bar charts of the {{ w.rate }}.
    {% for name in names %}
    {{ say('exploration.spread_of_rates', name=name) }}
    {% endfor %}
  bar: "{{ group.bad_rate | percent }} of {{ group.rows | number }}"
  undocumented: "code {{ group.group }} (undocumented)"
