"""One real render of the Taiwan study, read in Chromium under a sub-path and as a PDF."""

import json
import re
from urllib.parse import urldefrag

import pytest
from axe_playwright_python.sync_playwright import Axe
from pages import TEMPLATE
from pypdf import PdfReader
from rendering import pdf_pages

pytestmark = pytest.mark.render
CHAPTERS = [f"chapters/{page.stem}.html" for page in sorted(TEMPLATE.glob("chapters/*.qmd"))]
PAGES = ["index.html", *CHAPTERS, "MODEL_CARD.html", "404.html", "code/study/profile.html"]
UNRENDERED = r"\?@|@(?:fig|tbl)-|\{python\}|&#\d|:::|\*\*"
PROSE = """main => {
    const copy = main.cloneNode(true);
    copy.querySelectorAll("pre, script, style").forEach(code => code.remove());
    return copy.textContent;
}"""


@pytest.mark.parametrize("name", PAGES)
def test_a_page(browser, site, name):
    problems, inside = [], (site, "data:")
    with browser.new_page() as page:
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda asked: asked.url.startswith(inside) or problems.append(asked.url))
        page.on("response", lambda response: response.ok or problems.append(response.url))
        page.goto(site + name, wait_until="networkidle")
        for width in (375, 1440):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            figures = page.locator("figure.quarto-float-fig").count()
            assert page.locator("figure img:visible").count() == figures
            violations = Axe().run(page).response["violations"]
            grave = [found for found in violations if found["impact"] in ("serious", "critical")]
            assert [(found["id"], found["nodes"][0]["html"]) for found in grave] == []
        for link in set(page.locator("a[href]").evaluate_all("all => all.map(a => a.href)")):
            address, fragment = urldefrag(link)
            if address.startswith("http://127.0.0.1"):
                response = page.request.get(address)
                assert address.startswith(site) and response.ok, link
                assert not fragment or f'id="{fragment}"' in response.text(), link
        assert not re.findall(
            rf"{UNRENDERED}|(?<!\. )\bNone\b", page.locator("main").evaluate(PROSE)
        )
    assert problems == []


def test_search(browser, site):
    with browser.new_page() as page:
        page.goto(site)
        page.locator("#quarto-search button").click()
        page.locator(".aa-Input").fill("proxy")
        assert "Fairness" in page.locator(".search-result-title").first.inner_text()


def test_from_disk_a_page_has_its_contents_and_reaches_the_code(browser, project):
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto((project / "_site" / "chapters" / "decision.html").as_uri())
        assert page.locator("#TOC a:visible").count() == page.locator("main h2").count() > 0
        page.locator("a.source").first.click()
        assert re.match(r"\s*def ", page.inner_text(":target"))
        page.locator("nav a").click()
        assert page.url == (project / "_site" / "index.html").as_uri()


@pytest.mark.parametrize("lost", ["gone.html", "fairness/", "chapters/gone.html", "a/b/c/d"])
def test_the_404_page_leads_home_from_any_depth(browser, site, lost):
    with browser.new_page() as page:
        page.goto(site + lost, wait_until="networkidle")
        assert page.locator("#home").evaluate("link => link.href") == site


def test_the_pdf(project, taiwan):
    texts = pdf_pages(project)
    assert len(texts) <= 20 and min(map(len, texts)) > 150
    assert f"{taiwan.results.test.in_force.recall:.0%}" in texts[0] and "Recommendation" in texts[0]
    assert "Contents" in texts[0] + texts[1]
    assert not re.findall(rf"{UNRENDERED}|\{{\{{|\.qmd", " ".join(texts))
    pages = PdfReader(project / "_site" / "report.pdf").pages
    notes = [note.get_object() for page in pages for note in page.get("/Annots", [])]
    links = [note.get("/A", {}).get("/URI", "https:") for note in notes]
    assert links and all(link.startswith("https:") for link in links)


def test_the_other_files(project, taiwan):
    site = project / "_site"
    assert (site / ".nojekyll").exists()
    pages = "".join((site / name).read_text("utf-8") for name in CHAPTERS)
    assert 'href="../MODEL_CARD.md?' in pages and f'href="{taiwan.config.data.source.url}"' in pages
    assert not [*site.rglob("model.json"), *site.rglob("*.yml"), *site.rglob("*.py")]
    assert (site / "results.json").read_text("utf-8") == taiwan.results.to_json()
    info = json.loads((site / "model_info.json").read_text("utf-8"))
    assert info["fingerprint"] == taiwan.info.fingerprint
    log = (site / "experiment_log.csv").read_text("utf-8")
    assert len(log.splitlines()) == len(taiwan.results.experiments) + 1
    picture = re.search(
        r'og:image" content="[./]*([^"]+)', (site / "index.html").read_text("utf-8")
    )
    assert picture[1].endswith(".png") and (site / picture[1]).exists()


def test_the_model_card_is_the_card_alone(project, taiwan):
    card = (project / "_site" / "MODEL_CARD.md").read_text("utf-8")
    assert card.startswith("# Model card") and taiwan.info.fingerprint in card and "<" not in card
    assert "The report as a PDF" not in card and taiwan.config.description not in card
    assert not re.findall(r"\]\((?!https:)", card)
