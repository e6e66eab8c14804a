"""What an author meets while editing a small study: own cells, failures and the preview."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
import venv
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest
from books import edit
from pypdf import PdfReader
from rendering import pdf_pages, render, serving, try_render

pytestmark = pytest.mark.render
MINE = """# Mine {#sec-mine}

```{python}
#| include: false
import matplotlib.pyplot as plt
import pandas as pd

import orchard
from credit_study import load

study = load()
frame = pd.DataFrame({"fruit": orchard.FRUIT, "count": [3, 4]})
```

A curve (@fig-mine), a frame (@tbl-frame), a table (@tbl-typed), two (@fig-mine, @tbl-typed) and
nothing (@fig-shap). See [the results](../results.json) and
[its code](/code/study/profile.html#checks){.source}.

```{python}
#| label: fig-mine
#| fig-cap: My own curve
plt.plot([1, 2], [3, 5])
plt.xlabel("my own axis")
plt.show()
```

```{python}
#| label: tbl-frame
#| tbl-cap: My own frame
frame
```

| tree | height |
|------|--------|
| lime | 20     |

: My own table {#tbl-typed}

```{python}
print("# not a heading\\n*nor*  emphasis")
```

```{python}
frame.assign(fruit=["sloe", "{{" + "< env HOME >" + "}}"])
```
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory, lender):
    """A lender's summary and one page of their own, in a path with a space."""
    folder = shutil.copytree(lender, tmp_path_factory.mktemp("build") / "my study")
    for page in [*folder.glob("chapters/*.qmd"), folder / "MODEL_CARD.qmd"]:
        page.unlink()
    (folder / "chapters" / "mine.qmd").write_text(MINE, "utf-8")
    (folder / "orchard.py").write_text('FRUIT = ["quince", "medlar"]', "utf-8")
    for name in ("_quarto.yml", "report.qmd"):
        text = (folder / name).read_text("utf-8").replace("MODEL_CARD", "chapters/mine")
        (folder / name).write_text(re.sub(r".*chapters/(?!mine|\*).*\n", "", text), "utf-8")
    summary = (folder / "index.qmd").read_text("utf-8")
    (folder / "index.qmd").write_text(
        re.sub(r"\(chapters/.*?\)", "(#sec-summary)", summary), "utf-8"
    )

    (folder / "private" / "words").mkdir(parents=True)
    (folder / "private" / "words" / "site.yml").write_text("pdf: Not for the public", "utf-8")
    edit(folder, repository="https://github.com/Owner/name.git")
    render(folder)
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "study", ignore=shutil.ignore_patterns(".quarto"))


def files(folder):
    return {path: path.read_bytes() for path in (folder / "_site").rglob("*") if path.is_file()}


def test_ordinary_cells_on_the_site(built, browser):
    asked = []
    with serving(built) as site, browser.new_page() as page:
        page.on("request", lambda request: asked.append(request.url))
        page.goto(site + "chapters/mine.html", wait_until="networkidle")
        text = " ".join(page.inner_text("main").split())
        assert "A curve (Figure 1), a frame (Table 1), a table (Table 2)," in text
        assert "two (Figure 1, Table 2) and nothing. See" in text
        assert page.locator("#fig-mine img").evaluate("image => image.naturalWidth") > 0
        assert "quince" in page.inner_text("#tbl-frame table")
        assert page.inner_text("main pre").strip() == "# not a heading\n*nor*  emphasis"
        assert "{{< env HOME >}}" in page.locator("main table").last.inner_text()
    assert [address for address in asked if not address.startswith(site)] == []


def test_ordinary_cells_in_the_pdf(built):
    text = " ".join(pdf_pages(built))
    assert re.search(r"A curve \(Figure \d\), a frame \(Table \d\), a table \(Table \d\)", text)
    for shown in ("My own curve", "quince", "lime", "sloe", "# not a heading"):
        assert shown in text
    assert "Unable to display" not in text


def test_a_study_in_a_folder_below_stays_off_the_site(built):
    assert not any(b"Not for the public" in content for content in files(built).values())


def test_links_follow_the_repository(built):
    page = (built / "_site" / "chapters" / "mine.html").read_text("utf-8")
    assert "https://github.com/Owner/name/blob/main/chapters/mine.qmd" in page
    assert "name.git" not in page
    home = "https://owner.github.io/name/"
    assert f"{home}_generated/preview.png" in page
    assert f'href="{home}"' in (built / "_site" / "404.html").read_text("utf-8")
    pages = PdfReader(built / "_site" / "report.pdf").pages
    notes = [note.get_object() for page in pages for note in page.get("/Annots", [])]
    links = {note.get("/A", {}).get("/URI") for note in notes}
    assert links >= {f"{home}results.json", f"{home}code/study/profile.html#checks"}


def test_a_failed_render_keeps_the_last_site_and_one_page_is_never_stale(folder):
    good = files(folder)
    edit(folder, costs={"miss": -3})
    failed = try_render(folder)
    assert failed.returncode != 0 and "above zero" in failed.stderr
    assert not re.search("Traceback|Stack trace", failed.stderr) and files(folder) == good

    edit(folder, costs={"miss": 3}, author="A. Author")
    (folder / "chapters" / "mine.qmd").write_text(MINE + "\n```{python}\n1 / 0\n```\n", "utf-8")
    failed = try_render(folder)
    assert failed.returncode != 0 and "ZeroDivisionError" in failed.stderr
    assert files(folder) == good

    assert "The other pages are as they were" in render(folder, "index.qmd")
    page = (folder / "_site" / "index.html").read_text("utf-8")
    assert "3 times as much" in page and "A. Author" in page
    assert files(folder).keys() >= good.keys()


def test_rendering_to_html_keeps_the_pdf(folder):
    before = files(folder)
    result = try_render(folder, "--to", "html")
    assert result.returncode == 0, result.stderr
    assert "site is ready" not in result.stderr and "before you publish" in result.stderr
    after = files(folder)
    assert after.keys() >= before.keys()
    assert after[folder / "_site" / "report.pdf"] == before[folder / "_site" / "report.pdf"]


@pytest.mark.parametrize("wrong", ["QUARTO_PYTHON", "QUARTO_TYPST"])
def test_a_wrong_program_stops_with_one_message(folder, tmp_path, wrong):
    venv.create(tmp_path / "bare")
    path = tmp_path / "bare" / ("Scripts" if os.name == "nt" else "bin")
    failed = try_render(folder, **{wrong: str(path), "PYTHONPATH": ""})
    assert failed.returncode != 0 and re.search(f"Error: .*[Ss]et {wrong}", failed.stderr)
    assert not re.search("Traceback|Stack trace", failed.stderr)


@contextmanager
def previewing(folder):
    """Yields a function that waits until the summary page says something."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def shows(words):
        for _ in range(240):
            opener = build_opener(ProxyHandler({}))
            with suppress(URLError), opener.open(f"http://127.0.0.1:{port}/index.html") as page:
                if words in page.read().decode():
                    return True
            time.sleep(0.5)
        return False

    command = ["quarto", "preview", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, start_new_session=True) as preview:
        try:
            yield shows
        finally:
            os.killpg(preview.pid, signal.SIGTERM)


@pytest.mark.skipif(os.name == "nt", reason="ends Quarto by its process group")
def test_a_first_preview_follows_the_settings_and_the_words(folder):
    for built in ("_site", "_generated"):
        shutil.rmtree(folder / built)
    (folder / "report.qmd").unlink()
    (folder / "words").mkdir()
    (folder / "words" / "site.yml").write_text("pdf: On paper", "utf-8")
    with previewing(folder) as shows:
        assert shows("4 times as much")
        (folder / "words" / "site.yml").write_text("pdf: In print", "utf-8")
        assert shows("In print")
        edit(folder, costs={"miss": 7})
        assert shows("7 times as much")
    assert not (folder / "_site" / "words").exists()
