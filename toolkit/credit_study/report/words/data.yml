overview: |
  {% set data = results.data %}
  The study covers {{ data.rows | number }} {{ w.units }}, of which {{ data.bad | number }} ({{ (data.bad / data.rows) | percent(1) }}) are {{ w.bad }}.
  {% for why, rows in data.left_out.items() if rows != 0 %}
  It leaves out {{ rows | counted("row") if rows is known else "a few rows" }} {{ say('data.left_out.' ~ why) }}.
  {% else %}
  No row is left out.
  {% endfor %}
left_out:
  blank: with no outcome
  other: whose outcome is neither bad nor good
  undated: with no date
  unripe: from periods in which too many {{ w.units }} are still open
  later: dated after {{ config.data.until }}

source: |
  {% set source = config.data.source %}
  {% if source %}
  The data set is “{{ source.name }}”{% if source.credit %}, from {{ source.credit }}{% endif %}{% if source.url %} ({{ source.url | link }}){% endif %}.
  {% if source.licence %}
  Its licence is {{ source.licence }}.
  {% endif %}
  {% endif %}
  {% if not config.data.public %}
  The data is private, so this report holds no row, identifier or rare value from it.
  Small groups are pooled, and a figure that rests on too few clients is left out or shown as a dash.
  {% endif %}

quality: |
  {% set data = results.data %}
  {% set gaps = data.gaps.items() | selectattr(0, "in", results.exploration.alone) | list %}
  {% if gaps %}
  There are gaps in {{ gaps | length | counted("input") }}.
  {% for name, rows in (gaps | selectattr(1, "known") | sort(attribute=1))[-1:] %}
  {{ "The emptiest" if gaps | length > 1 else "It" }} is {{ label(name) }}, which is blank in {{ rows | counted("row") }}.
  {% endfor %}
  No row is dropped for a gap, since a blank can itself say something about risk.
  {% else %}
  No input is ever blank.
  {% endif %}
  {% if data.repeated_ids == 0 %}
  No identifier repeats.
  {% elif data.repeated_ids %}
  An identifier is repeated in {{ data.repeated_ids | counted("row") }}.
  {% endif %}
  {% if data.repeated_rows > 0 %}
  Identifiers aside, the file has {{ data.repeated_rows | counted("row") }} just like an earlier one; they stay, since different {{ w.units }} can look alike.
  {% endif %}

negatives: |
  {% for name, rows in (results.data.negatives.items() | selectattr(0, "in", results.exploration.alone) | list)[:1] %}
  {{ the(name) | capital if label(name) != name else name }} is below zero in {{ rows | counted("row") }}.
  {% endfor %}

odd_code_verdict: |
  {% set columns = results.data.odd_codes | map(attribute="column") | unique | list %}
  {% if columns %}
  The file holds codes that its dictionary does not list, in {{ columns | length | counted("column") }}.
  {% elif config.columns.values() | selectattr("codes") | list %}
  Every code in the file is in the dictionary.
  {% endif %}

leak_verdict: |
  {% set excluded = config.with_role("left_out") | reject("eq", config.benchmark) | map("labelled", config) | list %}
  {% if excluded %}
  The study’s settings already keep {{ excluded | listing if excluded | length <= 8 else excluded | length | counted("column") }} from the models.
  A leak that was found when the study was set up is kept out in that way, and is not counted again here.
  {% endif %}
  {% if results.leaks %}
  The screen suspects {{ results.leaks | length | counted("other column" if excluded else "column") }}, and no model reads a suspect.
  {% else %}
  The screen suspects none of the {{ "remaining inputs" if excluded else "inputs" }}.
  {% endif %}
  It cannot catch every leak, so confirm that each of the model’s inputs is known when the decision is made: {{ results.inputs | map("labelled", config) | listing }}.

split_verdict: |
  {% set split = results.split %}
  {% if split.train.months %}
  The rows are split in time order: {{ split.train.rows | number }} to train ({{ say('data.months', span=split.train.months) }}),
  {{ split.validation.rows | number }} to validate ({{ say('data.months', span=split.validation.months) }})
  and {{ split.test.rows | number }} to test ({{ say('data.months', span=split.test.months) }}).
  Each fold is tried on a later period than it was fitted on.
  {% if split.overlap > 0 %}
  Time comes before keeping a client on one side, so {{ split.overlap | number }} of the test rows belong to clients who also appear earlier.
  {% endif %}
  {% else %}
  The rows are split at random, keeping the {{ w.rate }} alike: {{ split.train.rows | number }} to train,
  {{ split.validation.rows | number }} to validate and {{ split.test.rows | number }} to test.
  {% if results.data.clients < results.data.rows %}
  They belong to {{ results.data.clients | number }} clients, and each client stays on one side of every split.
  {% endif %}
  {% endif %}
  {% if split.compared_on < split.train.rows %}
  The experiments, the challengers and the fairness options use {{ split.compared_on | number }} of the train rows,
  drawn at random; the champion is fitted on all of them.
  {% endif %}
months: "{{ span | unique | map('month') | join(' to ') }}"

ripeness: |
  {% if results.data.vintages %}
  A period is judged only once its outcomes are in.
  One is left out if its share still open is more than {{ (100 * config.data.open_limit) | amount }} points above that of the ripest, and by more than chance.
  {% endif %}

dictionary:
  finding: The models may take {{ results.exploration.alone | length | counted("column") }} as {{ "an input" if results.exploration.alone | length == 1 else "inputs" }}.
  note: |
    The data dictionary.
    {% if constant %}
    It leaves out {{ constant | counted("column") }} with the same value in every row.
    {% endif %}
    {% if results.leaks %}
    The columns that the screen set aside have a table of their own.
    {% endif %}
  columns: {column: Column, meaning: Meaning, values: Values}
  roles:
    target: The outcome
    amount: Inputs that are amounts
    category: Inputs that are categories
    audit: For the fairness audit only
    benchmark: The score in use
    other: Not inputs themselves
  bad: “{{ config.data.bad | join("” or “") }}” marks the {{ w.bad }}
  run: "{{ first }} to {{ last }}"
  gaps: "{{ rows | counted('gap') if rows is known else 'a few gaps' }}"
  other: {id: an identifier, date: a date, text: free text, left_out: left out}
  derived: read only to derive an input

odd_codes:
  finding: No row is dropped for an undocumented code.
  note: Found by comparing the dictionary with every row of the file.
  columns: {column: Column, codes: Codes, rows: Rows with each, done: What was done}
  rare: rare ones
  done: |
    {% if entry.recoded_to %}merged into “{{ meaning(entry.column, entry.recoded_to) }}”
    {% elif config.columns[entry.column].role == "audit" %}shown in the audit
    {% else %}kept
    {% endif %}

special_codes:
  finding: The models treat these values as codes, not as amounts.
  note: |
    Each stands apart from the rest of its column, whose {{ w.rate }} is {{ results.exploration.bad_rate | percent }} overall.
    The rule and the costs read them as they are.
  columns: {column: Column, code: Value, rows: Train rows, bad_rate: "{{ w.rate | capital }}"}
  rare: a rare value

leaks:
  finding: These columns are left out as likely leaks.
  note: The evidence is from the train rows. The study’s settings can let one back in.
  columns: {column: Column, evidence: Evidence}
  signs:
    alone: It has an AUC of {{ leak.value | number(2) }} on its own
    pair: It has an AUC of {{ leak.value | number(2) }} when divided by {{ label(leak.other) }}
    pure: |
      {% if leak.value is known and leak.value < results.exploration.bad_rate %}Rows with certain values are almost never bad
      {% else %}Rows with certain values are almost always bad
      {% endif %}
    later: It is mostly later than {{ label(leak.other) }}
    part: It adds up, with other suspects, to {{ label(leak.other) }}
    word: Its name says “{{ leak.other }}”
    sibling: It is named like {{ label(leak.other) }}

vintages:
  finding: |
    {% set dropped = results.data.vintages | selectattr("left_out") | list %}
    {% if dropped %}{{ dropped | length | counted("period is", "periods are") }} left out.
    {% else %}Every period is ripe enough to use.
    {% endif %}
  note: |
    The count includes {{ w.units }} that are still open, and the {{ w.rate }} is among those that have an outcome.
    {% if results.data.vintages[0].open_share is not known %}
    The open shares are withheld, because some period has only a few open {{ w.units }}.
    {% endif %}
  columns: {period: Period, rows: "{{ w.units | capital }}", bad_rate: "{{ w.rate | capital }}", open_share: Still open, used: Use}
  left_out: left out
