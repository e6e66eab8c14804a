# Settings that the case study and the toolkit share. Each adds its own pages and file paths.
quarto-required: ">=1.9.38"
lang: en-GB
execute:
  echo: false
  warning: false
  daemon: false
fig-cap-location: top
fig-format: svg  # these three are for an author's own matplotlib cells
fig-width: 6.7
fig-height: 3
website:
  search: {location: sidebar, type: overlay}
  page-navigation: true
  open-graph: true
  twitter-card: {card-style: summary_large_image}
format:
  html:
    html-math-method: mathml
    anchor-sections: false
    code-copy: false
    code-overflow: wrap
    crossrefs-hover: false
    toc: true
    toc-depth: 2
    grid: {sidebar-width: 270px, body-width: 640px, margin-width: 260px, gutter-width: 2.2rem}
    include-in-header: {text: '<link rel="icon" href="data:,">'}
