project:
  type: website
  execute-dir: project
  pre-render: [scripts/pre_render.py]    # fits the models, once
  post-render: [scripts/post_render.py]  # writes the downloads
  resources: [/study.ipynb]
  render:
    - /index.qmd
    - /chapters/*.qmd
    - /MODEL_CARD.qmd
    - /report.qmd

# author: Your Name

website:
  title: &title Who should get the call?
  description: &description A credit-default case study of Taiwanese card accounts, when the cost of a miss is uncertain.
  # repo-url: https://github.com/you/credit-study
  # site-url: https://you.github.io/credit-study
  # repo-actions: [source]
  sidebar:
    style: docked
    contents:  # report.qmd lists the same pages for the PDF
      - index.qmd
      - chapters/decision.qmd
      - chapters/data.qmd
      - chapters/experiments.qmd
      - chapters/threshold.qmd
      - chapters/money.qmd
      - chapters/fairness.qmd
      - chapters/results.qmd
      - section: Appendices
        contents:
          - chapters/scorecard.qmd
          - MODEL_CARD.qmd
          - chapters/appendix.qmd
      - "---"
      - {text: The report as a PDF, href: report.pdf}

study: {title: *title, description: *description}  # for the first page and the PDF
image: /preview.png  # for link previews
watch: [study.yml]  # for quarto preview

# The theme.
metadata-files: [src/credit_study/presentation/assets/quarto.yml]
filters:
  - {at: pre-ast, path: src/credit_study/presentation/assets/exhibits.lua}
  - {at: post-ast, path: src/credit_study/presentation/assets/pages.lua}
  - {at: post-quarto, path: src/credit_study/presentation/assets/offline.lua}
format:
  html:
    theme: [default, src/credit_study/presentation/assets/theme.scss]
    css:
      - src/credit_study/presentation/assets/exhibits.css
      - src/credit_study/presentation/assets/page.css
    execute: {echo: true}
    code-fold: true
