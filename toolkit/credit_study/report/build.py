"""What happens before and after Quarto renders a study's pages, in the study's folder.

Quarto empties its output folder before anything else. So it renders into a draft, which takes
the place of _site/ only once every page has succeeded.
"""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from credit_study.presentation import ASSETS
from credit_study.report import GENERATED, THIS_RENDER
from credit_study.report.words.entries import report_unused_entries
from credit_study.study.messages import StudyError, notice
lazy from credit_study.operate.loading import load
lazy from credit_study.report import downloads, preview, source, standalone
lazy from credit_study.report.text import escape
lazy from credit_study.report.words import phrases
lazy from credit_study.study.finished import Study

SITE = Path("_site")
DRAFT = GENERATED / "site"  # the output-dir of _quarto.yml
EXTRAS = GENERATED / "extras"  # what the site holds besides Quarto's pages
FINISHED = ".nojekyll"  # GitHub Pages needs this file, and only a finished site has it
WHOLE_SITE = "QUARTO_PROJECT_RENDER_ALL"  # set unless only some pages are rendered
KERNEL_SPEC = GENERATED / "jupyter/kernels/python3/kernel.json"  # JUPYTER_PATH in _environment
THEME_PATHS: dict[str, Any] = {
    "filters": [
        {"at": "post-ast", "path": "_generated/references.lua"},
        {"at": "post-ast", "path": "_generated/pages.lua"},
        {"at": "post-quarto", "path": "_generated/offline.lua"},
    ],
    "image": "_generated/preview.png",
    "format": {
        "html": {
            "theme": ["default", "_generated/theme.scss"],
            "css": ["_generated/exhibits.css", "_generated/page.css"],
        }
    },
}


def before_render() -> None:
    _require_typst()
    shutil.rmtree(THIS_RENDER, ignore_errors=True)
    _write_kernel_spec()
    if WHOLE_SITE in os.environ:
        shutil.rmtree(GENERATED / "figures", ignore_errors=True)
    elif SITE.exists() and not (DRAFT / FINISHED).exists():
        _replace(DRAFT, SITE)  # one page joins the last good site, not the remains of a failure
    shutil.rmtree(".quarto/_freeze", ignore_errors=True)  # or a preview would serve old results
    (GENERATED / "figures").mkdir(parents=True, exist_ok=True)

    os.environ.pop("QUARTO_EXECUTE_INFO", None)  # a preview leaves it set, but this is no page
    study = load()
    for asset in ASSETS.rglob("*.*"):
        _update(GENERATED / asset.relative_to(ASSETS), asset.read_bytes())
    _update(GENERATED / "references.lua", Path(__file__).with_name("references.lua").read_bytes())
    _update(GENERATED / "study.yml", json.dumps(_metadata(study), ensure_ascii=False).encode())
    _write_extras(study)


def after_render() -> None:
    output = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
    if output.resolve() == Path.cwd():
        raise StudyError("The site needs a folder of its own. Set output-dir in _quarto.yml.")
    shutil.rmtree(output / "words", ignore_errors=True)  # resources only so that they are watched
    shutil.copytree(EXTRAS, output, dirs_exist_ok=True)
    report_unused_entries(Path())
    if output.resolve() != DRAFT.resolve():
        return
    # With --to, Quarto renders every page but only one format, into an emptied directory.
    has_pdf = (DRAFT / "report.pdf").exists() or not Path("report.qmd").exists()
    if WHOLE_SITE in os.environ and has_pdf and (DRAFT / "index.html").exists():
        _replace(SITE, DRAFT)
        notice(f"The site is ready: {SITE.resolve() / 'index.html'}")
    else:
        _replace(SITE, SITE, DRAFT)
        notice("The other pages are as they were. Run `quarto render` before you publish.")


def _write_kernel_spec() -> None:
    """Pin the pages' kernel to this interpreter, without its warning about unencrypted TCP."""
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {
        "argv": [*command, "--log-level=ERROR"],
        "display_name": "Python 3",
        "language": "python",
    }
    # Jupyter resolves JUPYTER_PATH from each page's directory.
    for directory in [Path(), *Path().glob("chapters/")]:
        _update(directory / KERNEL_SPEC, json.dumps(spec).encode())


def _require_typst() -> None:
    """On Windows, conda-forge's Quarto names the wrong folder under PowerShell and Git Bash."""
    named = os.environ.get("QUARTO_TYPST")
    if named and not shutil.which(named):
        found = shutil.which("typst") or "the path of the typst program"
        raise StudyError(f"There is no Typst at {named}. Set QUARTO_TYPST to {found}.")


def _replace(directory: Path, *sources: Path) -> None:
    """Copy `sources` over one another, and swap the result with `directory` once it is complete."""
    target = directory.resolve()
    staged, previous = (target.with_name(f".{target.name}.{end}") for end in ("new", "old"))
    shutil.rmtree(staged, ignore_errors=True)
    try:
        for source_directory in filter(Path.exists, sources):
            shutil.copytree(source_directory, staged, dirs_exist_ok=True)
    except OSError:
        shutil.rmtree(staged, ignore_errors=True)
        raise StudyError(
            f"Cannot write {directory}, which is unchanged. Check the free space and permissions."
        ) from None
    if target.exists():
        shutil.copymode(target, staged)
        shutil.rmtree(previous, ignore_errors=True)
        target.rename(previous)
    staged.rename(target)
    shutil.rmtree(previous, ignore_errors=True)


def _update(path: Path, content: bytes) -> None:
    """Leave an unchanged file alone, since a preview renders again whenever one is touched."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _write_extras(study: Study) -> None:
    shutil.rmtree(EXTRAS, ignore_errors=True)
    (EXTRAS / GENERATED).mkdir(parents=True)
    (EXTRAS / FINISHED).touch()
    downloads.write_downloads(study, EXTRAS)
    source.write_source(study.config.title, EXTRAS)
    preview.draw_preview(study, EXTRAS / GENERATED / "preview.png")
    _update(GENERATED / "preview.png", (EXTRAS / GENERATED / "preview.png").read_bytes())

    words = phrases(study, "site")
    heading, home = words("not_found"), _site_url(study) or "./"
    body = (
        f"<h1>{escape(heading)}</h1>"
        f'<p><a id="home" href="{home}">{escape(words("go_home"))}</a></p>'
        f"<script>{(ASSETS / 'find-home.js').read_text('utf-8')}</script>"
    )
    (EXTRAS / "404.html").write_text(standalone.page(heading, body, fonts=False), "utf-8")


def _repository(study: Study) -> str:
    """The address that a browser opens, from the one that git clones."""
    return (study.config.repository or "").rstrip("/").removesuffix(".git")


def _site_url(study: Study) -> str | None:
    """Where GitHub Pages serves the repository."""
    found = re.fullmatch(r"https://github\.com/([\w-]+)/([\w.-]+)", _repository(study))
    if not found:
        return None
    host, name = f"{found[1].lower()}.github.io", found[2]
    return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"


def _plain(text: str) -> str:
    """Quarto reads metadata twice, so only a word joiner keeps a shortcode from running."""
    return escape(text.replace("{{", "{{\u2060").replace("}}", "\u2060}}"))


def _sidebar(study: Study) -> list[Any]:
    words = phrases(study, "site")
    links: list[Any] = ["---", {"text": _plain(words("pdf")), "href": "report.pdf"}]
    if study.config.repository:
        links.append({"text": _plain(words("source")), "href": _repository(study)})
    return links


def _metadata(study: Study) -> dict[str, Any]:
    config, results = study.config, study.results
    named = {"title": _plain(config.title), "description": _plain(config.description)}
    website: dict[str, Any] = named | {"sidebar": {"contents": _sidebar(study)}}
    about: dict[str, Any] = named | {"author": _plain(config.author or "")}
    if config.author:
        website["page-footer"] = {"center": about["author"]}
    if config.repository:
        website |= {"repo-url": _repository(study), "repo-actions": ["source"]}
    if address := _site_url(study):
        website["site-url"] = about["address"] = address
    applies = {  # for a page's `when-meta`
        "audited": bool(config.with_role("audit")),
        "gap": bool(results.fairness.compared),
        "priced": bool(config.costs),
        "exposure": bool(config.exposure),
        "scorecard": bool(results.scorecard),
        "evidence": bool(config.benchmark or (config.costs and config.costs.realised)),
    }
    return THEME_PATHS | {
        "website": website,
        "description-meta": named["description"],
        "study": about | applies,
        "watch": sorted(path.name for path in Path().glob("*.py")),  # a preview watches named files
    }
