effects:
  finding: The score moves most with {{ the(shown[0].column) }}.
  note: |
    Each input’s contribution to the log-odds, above zero where it raises the risk, on the train rows.
    An amount runs along bands of similar size, and the scales differ.
    {% if results.used | length > shown | length %}
    These are the {{ shown | length }} strongest of {{ results.used | length }} inputs.
    {% endif %}
  alt: Small charts of the effects of {{ shown | map(attribute="column") | map("labelled", config) | listing }}.
  rest: rest
  top: more

shap:
  finding: The input that weighs most is “{{ names[0] }}”.
  note: The mean size of each input’s SHAP value in “{{ say('common.change', id=id) }}”, in log-odds, on validation rows.
  alt: Bar chart, largest first. {{ names | listing }}.
