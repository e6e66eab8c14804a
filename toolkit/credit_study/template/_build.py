"""Quarto runs this before and after the pages, with the same Python that runs them."""

import sys

try:
    from credit_study.cli import main
except ModuleNotFoundError as error:
    sys.exit(
        f"Error: Quarto is using {sys.executable}, which has no {error.name}. Activate the "
        "environment where credit-study is installed, or set QUARTO_PYTHON to its Python."
    )

main()
