"""Copy the rendered examples into the case study's site, each with a link back to it."""

import os
import shutil
from pathlib import Path

SIDEBAR = '<div class="sidebar-menu-container">'
site = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"])

for name in ("gmsc", "loans"):
    destination = site / "examples" / name
    shutil.rmtree(destination, ignore_errors=True)
    shutil.copytree(Path(__file__).parent / name / "_site", destination)
    for page in destination.rglob("*.html"):
        home = (site / "index.html").relative_to(page.parent, walk_up=True).as_posix()
        link = f'<a class="main-study" href="{home}">← The main case study</a>'
        page.write_text(page.read_text().replace(SIDEBAR, link + SIDEBAR))
