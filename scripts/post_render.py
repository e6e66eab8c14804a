"""Write the downloads after the pages, unless only some pages were rendered."""

import os
from pathlib import Path

lazy from credit_study.taiwan import load_study
lazy from credit_study.taiwan.publishing import write_downloads

site = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
(site / "report.html").unlink(missing_ok=True)  # the empty page that `--to html` gives
if "QUARTO_PROJECT_RENDER_ALL" in os.environ or not (site / "savings.csv").exists():
    write_downloads(load_study(), site)
