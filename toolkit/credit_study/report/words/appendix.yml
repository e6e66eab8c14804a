ranking: |
  On the test rows the champion has an AUC of {{ test.model.roc_auc | number(3) }},
  a Gini of {{ test.model.gini | number(3) }} and a KS of {{ test.model.ks | number(3) }}.

f2: |
  {% set found = results.thresholds %}
  *F2* blends precision and recall, and favours recall.
  On the validation rows it peaks at {{ found.best_f2.f2 | number(2) }}, at a threshold of {{ found.best_f2.threshold | cut }}.

# Without `?raw`, Quarto takes the Markdown file for a page, and warns that it has none.
files: |
  - [results.json](../results.json) has every figure in this report.
  - [experiment_log.csv](../experiment_log.csv) has a row for each experiment.
  {% if results.scorecard %}
  - [scorecard.csv](../scorecard.csv) has the points card.
  {% endif %}
  {% if results.specification %}
  - [specification.csv](../specification.csv) has the champion’s curves, point by point.
  {% endif %}
  - [MODEL_CARD.md](../MODEL_CARD.md?raw) is the model card, as Markdown.
  - [model_info.json](../model_info.json) has the inputs, the policy and the versions.

curves:
  finding: The champion’s AUC is {{ test.model.roc_auc | number(3) }}, and its KS is {{ test.model.ks | number(3) }}.
  note: Test rows. Pale lines are chance.
  alt: ROC, precision–recall and KS charts of the champion.
  roc: ROC
  precision_recall: Precision and recall
  ks: KS
  false_alarm_rate: False-alarm rate
  recall: Recall
  precision: Precision
  flag_rate: Share {{ w.acted }}
  bad: Bad
  good: Good

lift:
  finding: The riskiest bin has {{ lift | number(1) }} times the overall {{ w.rate }}.
  note: Gains and lift on the validation rows, by tenths of the score where the rows allow.
  columns:
    scores: Scores
    rows: "{{ w.units | capital }}"
    bad: "{{ w.bad | capital }}"
    bad_rate: "{{ w.rate | capital }}"
    lift: Lift
    caught: Caught so far

overfit:
  finding: The champion’s AUC differs by {{ "less than 0.01" if drop | abs < 0.01 else drop | abs | number(2) }} between the train rows and cross-validation.
  note: Each figure is an AUC.
  columns: {model: Model, train: Train, folds: Cross-validation, validation: Validation}

features:
  finding: How the derived inputs are worked out.
  note: Those of the champion and the short rules, as the study’s settings write them. A formula may name a set of columns.
  columns: {input: Input, formula: Formula}

importance:
  finding: Shuffling “{{ names[0] }}” costs the champion most.
  note: "Permutation importance: the validation AUC that is lost when related inputs are shuffled together."
  alt: Bar chart, most important first. {{ names | listing }}.

provenance:
  finding: What reproduces this report.
  note: The fingerprint covers the data, the settings, the analysis code and these versions.
  columns: {item: Item, value: Value}
  items: {fingerprint: Model fingerprint, data: Data SHA-256, seed: Seed, versions: Versions}
