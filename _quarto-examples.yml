# `make examples` renders with this profile, to publish the toolkit's two studies inside the site.
project:
  post-render: [toolkit/examples/publish.py]

website:
  sidebar:
    contents:
      - section: Other studies
        contents:
          - {text: A rare outcome, href: examples/gmsc/index.html}
          - {text: Loans in money, href: examples/loans/index.html}
