"""One real render, read in Chromium under a sub-path, and as a PDF."""

import json
import re
import shutil
from urllib.parse import urldefrag

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from chapter_runner import PAGES, ROOT
from matplotlib.image import imread
from rendering import pdf_pages, render, serving, try_render

pytestmark = pytest.mark.render
HTML_PAGES = [page.relative_to(ROOT).with_suffix(".html").as_posix() for page in PAGES]
UNRENDERED = r"\?@|@(?:fig|tbl)-|\{python\}|:::|\*\*|\\text|np\.\w+\("
GET_PROSE = """main => {
    const copy = main.cloneNode(true);
    copy.querySelectorAll("pre, script, style, annotation").forEach(code => code.remove());
    return copy.textContent;
}"""
OWN_CHAPTER = """# Mine {#sec-mine}

```{python}
import pandas as pd
from great_tables import GT

from credit_study.presentation.tables import show_table

show_table(GT(pd.DataFrame({"fruit": ["quince"], "share": [0.25]})).fmt_percent("share"))
```
"""


def copy_project(directory):
    files = shutil.ignore_patterns(".*", "_site", "toolkit", "tests", "study.yml", "__pycache__")
    return shutil.copytree(ROOT, directory, ignore=files, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def project(copy_study):
    directory = copy_project(copy_study())
    assert "Cross-validating" not in render(directory)
    return directory


@pytest.fixture(scope="module")
def site(project):
    with serving(project) as address:
        yield address


@pytest.mark.parametrize("name", [*HTML_PAGES, "404.html"])
def test_page(browser, site, name):
    problems = []
    with browser.new_page() as page:
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith((site, "data:")) or problems.append(r.url))
        page.on("response", lambda response: response.ok or problems.append(response.url))
        page.goto(site + name, wait_until="networkidle")
        for width in (375, 1440):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            visible_count = page.locator("img.wide:visible, img.narrow:visible").count()
            assert visible_count == page.locator("img.wide").count()
            violations = Axe().run(page).response["violations"]
            assert [v["id"] for v in violations if v["impact"] in ("serious", "critical")] == []
        for link in set(page.locator("a[href]").evaluate_all("links => links.map(a => a.href)")):
            address, fragment = urldefrag(link)
            if address.startswith("http://127.0.0.1"):
                response = page.request.get(address)
                assert address.startswith(site) and response.ok, link
                assert not fragment or f'id="{fragment}"' in response.text(), link
        assert not re.findall(UNRENDERED, page.locator("main").evaluate(GET_PROSE))
    assert problems == []


def test_the_explorer_follows_the_study(browser, site, study):
    with browser.new_page() as page:
        page.goto(site + "chapters/what-if.html")
        page.wait_for_url(site + "chapters/results.html")
        saving = page.locator("#explorer dd").first
        expected = study.out_of_fold.savings.loc[("blended", "mean"), "saving"]
        assert saving.inner_text() == f"{expected:.0%}"
        for slider in page.locator("#explorer [type=range]").all():
            slider.press("ArrowLeft")
        page.locator("#explorer [value=balance]").check()
        other = study.with_settings(costs={"miss": 3}, capacity=0.25).out_of_fold
        assert saving.inner_text() == f"{other.savings.loc[('blended', 'balance'), 'saving']:.0%}"


def test_the_pdf_has_no_markup_and_no_code(project):
    text = " ".join(pdf_pages(project))
    assert "17%" in text and "3,346" in text
    assert not re.findall(rf"{UNRENDERED}|\{{\{{|\.qmd|show_table", text)


def test_downloads(project, study):
    site = project / "_site"
    savings = pd.read_csv(site / "savings.csv", index_col=["sample", "policy", "scenario"])
    assert list(savings) == ["cost", "saving", "low", "high"]
    for name, sample in {"test": study.test, "out_of_fold": study.out_of_fold}.items():
        assert savings.loc[name].to_numpy() == pytest.approx(
            sample.savings[list(savings)].to_numpy()
        )
    log = pd.read_csv(site / "experiment_log.csv", index_col="id")
    assert log["cv_ap"].to_dict() == pytest.approx(study.experiment_log["cv_ap"].to_dict())
    info = json.loads((site / "model_info.json").read_text())
    assert info["fingerprint"] == study.fingerprint
    assert "PAY_6" in info["inputs"] and not {"AGE", "EDUCATION"} & set(info["inputs"])
    card = (site / "MODEL_CARD.md").read_text()
    assert card.startswith("# ") and "```" not in card
    assert imread(site / "preview.png").shape[:2] == (630, 1200)
    assert (site / "study.ipynb").exists()


def test_the_downloaded_scorecard_reproduces_the_models_pds(project, study):
    accounts, points = study.test.accounts, 0
    for band in pd.read_csv(project / "_site" / "scorecard.csv").itertuples():
        values = accounts[band.input]
        if band.kind == "band":
            points += band.points * ~((values <= band.low) | (values > band.high))
        else:
            points += band.points * values.astype(str).isin(json.loads(band.values))
    odds = 50 * 2 ** ((points - 600) / 20)
    assert (1 / (1 + odds)).tolist() == pytest.approx(accounts["PD_scorecard"].tolist())


def test_an_authors_table_renders_and_mistakes_are_loud(copy_study):
    directory = copy_project(copy_study())
    chapter = directory / "chapters" / "mine.qmd"
    chapter.write_text(OWN_CHAPTER + "\nSee @fig-typo.\n")
    assert "fig-typo" in try_render(directory, "chapters/mine.qmd").stderr
    assert "25.00%" in (directory / "_site" / "chapters" / "mine.html").read_text()

    chapter.write_text(OWN_CHAPTER + "\n`{python} tpyo`\n")
    result = try_render(directory, "chapters/mine.qmd")
    assert result.returncode != 0 and "tpyo" in result.stderr

    (directory / "study.yml").write_text("{costs: {miss: 5}, unit_cost: 1, sede: 1}")
    result = try_render(directory)
    assert result.returncode != 0 and "sede is not a setting" in result.stderr
    assert "Traceback" not in result.stderr
