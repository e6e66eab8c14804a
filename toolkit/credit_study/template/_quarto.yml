project:
  type: website
  execute-dir: project
  output-dir: _generated/site  # a draft, copied to _site/ once every page has rendered
  pre-render: _build.py hook before
  post-render: _build.py hook after
  resources: [/words/*.yml]  # for quarto preview to watch; they are not published
  render:
    - /index.qmd
    - /chapters/*.qmd
    - /MODEL_CARD.qmd
    - /report.qmd

# Written before each render: the theme, and the title, author and repository of study.yml.
metadata-files: [_generated/quarto.yml, _generated/study.yml]
watch: [study.yml]  # for quarto preview

website:
  sidebar:
    style: docked
    contents:
      - index.qmd
      - chapters/data.qmd
      - chapters/models.qmd
      - chapters/scorecard.qmd
      - chapters/decision.qmd
      - chapters/fairness.qmd
      - chapters/results.qmd
      - MODEL_CARD.qmd
      - chapters/appendix.qmd
