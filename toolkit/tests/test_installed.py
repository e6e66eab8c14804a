"""From a wheel and from a git URL, outside the checkout, on a private file full of markup."""

import html
import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile

import numpy as np
import pytest
from books import edit, loans
from packaging.requirements import Requirement
from rendering import ROOT, pdf_pages

NAMES = {
    "income": "<script>x</script>",
    "rate": "@c $a$ #x",
    "amount": "*b* _i_ | \\n",
    "term": "{{< env HOME >}}",
}
VALUES = ["{{< env HOME >}}", "`é` $& ]"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done


def test_every_dependency_is_pinned_inside_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = (ROOT / "constraints.txt").read_text("utf-8").lower().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    for wanted in map(Requirement, project["dependencies"] + extras["boosters"] + extras["dev"]):
        assert wanted.name == project["name"] or pins[wanted.name.lower()] in wanted.specifier


@pytest.mark.render
def test_new_and_render(tmp_path):
    source = tmp_path / "source"
    for name in ("src", "toolkit/credit_study"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    (source / "README.md").touch()
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Copy"],
    ):
        run("git", *command, cwd=source)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source)
    wheel = next(tmp_path.glob("*.whl"))
    expected_names = {
        path.relative_to(source / directory).as_posix()
        for directory in ("src", "toolkit")
        for path in (source / directory).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if "dist-info" not in name} == expected_names

    venv.create(tmp_path / "env", with_pip=True, symlinks=os.name != "nt")
    tools = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    clean = {"cwd": tmp_path, "env": outside | {"QUARTO_PYTHON": str(tools / "python")}}
    book = loans().assign(gender=lambda book: np.where(book["rate"] > 15, *VALUES))
    book.loc[:3, ["purpose", "income"]] = ["Zeppelin", 7_654_321]
    book.rename(columns=NAMES).to_excel(tmp_path / "loans.xlsx", index=False)
    new = ["--data", "loans.xlsx", "--target", "status", "--bad", "Charged Off", "--miss", 4]
    new.append("--all-inputs")

    run(tools / "pip", "install", "-c", ROOT / "constraints.txt", wheel, **clean)
    run(tools / "credit-study", "new", "mine", *new, **clean)
    edit(tmp_path / "mine", title="<i>@t</i> {{< env HOME >}}")
    assert not re.search(r"(?i)\bwarn(ing)?\b", run("quarto", "render", "mine", **clean).stderr)

    site = tmp_path / "mine" / "_site"
    files = [
        path for path in site.rglob("*") if path.suffix in (".html", ".json", ".svg", ".csv", ".md")
    ]
    pdf = " ".join(pdf_pages(tmp_path / "mine"))
    markup = " ".join(path.read_text("utf-8") for path in site.rglob("*.html"))
    pages = html.unescape(re.sub("<[^>]*>", "", markup))
    for typed in (*NAMES.values(), *VALUES, "<i>@t</i> {{< env HOME >}}"):
        assert typed in pages.replace("\u2060", "") and typed in pdf.replace("\u2060", "")
    assert "<script>x" not in markup
    everything = pdf + " ".join(path.read_text("utf-8") for path in files)
    assert not re.findall(
        rf"Zeppelin|7,?654,?321|{re.escape(os.environ['HOME'])}\b|{re.escape(str(tmp_path))}",
        everything,
    )

    run(
        tools / "pip",
        "install",
        "--no-deps",
        "--force-reinstall",
        f"git+{source.as_uri()}",
        **clean,
    )
    run(tools / "credit-study", "new", "second", *new, **clean)
    run("quarto", "render", "second/index.qmd", **clean)
    assert "held back for the test" in (tmp_path / "second" / "_site" / "index.html").read_text(
        "utf-8"
    )
