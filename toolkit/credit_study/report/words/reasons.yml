verdict: |
  {% set audit = results.reasons.get("model") %}
  {% if not audit %}
  The list is too small, or too nearly complete, for its reasons to be audited.
  {% elif audit.with_reason == 1 %}
  Every {{ w.unit }} that {{ say('common.ours') }} {{ w.acts }} on the validation rows gets a reason that is both true and material,
  with {{ audit.mean_reasons | number(1) }} reasons each on average.
  {% elif audit.with_reason is known %}
  Of the {{ w.units }} that {{ say('common.ours') }} {{ w.acts }} on the validation rows,
  {{ audit.with_reason | percent(1) }} get a reason that is both true and material, with {{ audit.mean_reasons | number(1) }} reasons each on average.
  {% else %}
  The {{ w.units }} that {{ say('common.ours') }} {{ w.acts }} on the validation rows get {{ audit.mean_reasons | number(1) }} reasons on average, each of them true and material.
  {% endif %}
  {% if audit and audit.with_reason < 1 and test.priced_by != "count" %}
  The reasons explain the score alone, and a low score can be listed for what is at stake.
  {% endif %}

commonest: |
  {% set audit = results.reasons.get("model") %}
  {% for group, share in ((audit.first.items() | list) if audit else [])[:1] %}
  The commonest first reason is “{{ say('common.reason', group=group) }}”, for {{ share | percent }} of them.
  {% endfor %}

example_story: |
  {% set example = results.example %}
  {% if not example.real %}
  Take a made-up typical {{ w.unit }}, built from the middle values of those with high scores.
  It is nobody’s record.
  {% else %}
  Take {{ w.unit ~ " " ~ example.id if example.id else "one " ~ w.unit }} from the validation rows, one of the {{ w.bad if example.bad else w.good }}.
  {% endif %}
  The log-odds start at {{ example.base | number(2) }} and the inputs add {{ example.points.values() | sum | number(2) }},
  which makes a score of {{ example.score | percent }}.

example:
  finding: “{{ largest }}” moves this {{ w.unit if results.example.real else "made-up " ~ w.unit }}’s score most.
  note: Contributions to the log-odds. Those to the right raise the risk.
  alt: Bar chart of contributions. {{ listed | listing }}.
  rest: All other inputs

example_reasons: |
  {% for sentence in sentences %}
  - {{ sentence }}
  {% else %}
  No contribution is both material and true, so no reason is given.
  {% endfor %}

errors:
  finding: Where the mistakes of {{ say('common.ours') }} fall.
  note: Validation rows. The groups overlap.
  columns:
    segment: "{{ w.units | capital }}"
    rows: Of all
    missed: Of the missed
    false_alarms: Of the false alarms
    caught: Of the caught
