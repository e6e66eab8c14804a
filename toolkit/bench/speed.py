"""Each speed target beside its baseline, in one run: python toolkit/bench/speed.py [PART ...]"""

import functools
import os
import re
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import yaml
lazy import pandas as pd

lazy from credit_study.intake.files import read_table
lazy from credit_study.intake.header import Wanted
lazy from credit_study.study.config import Layout

ROOT = Path(__file__).resolve().parents[2]
BASELINE = (sys.executable, ROOT / "toolkit" / "bench" / "baselines.py")
DATA = ROOT / "data" / "credit_default_taiwan.csv.gz"
SETTINGS = ROOT / "toolkit" / "examples" / "taiwan" / "study.yml"
NEW = ("--target", "default", "--bad", 1, "--all-inputs")
# Large files are made in a child, because a child's peak memory starts from its parent's.
RESAMPLE = """
import sys, numpy as np, pandas as pd
rows, random = int(sys.argv[2]), np.random.default_rng(7)
clients = pd.read_csv(sys.argv[1]).sample(rows, replace=True, random_state=random)
for name in clients.filter(like="AMT"):
    clients[name] = (clients[name] * random.uniform(0.9, 1.1, rows)).astype(int)
clients.assign(ID=np.arange(rows) + 1).to_csv(sys.argv[3], index=False)
"""


def run(folder, *command):
    """Seconds, peak memory in GB, and what was printed."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        if status:
            sys.exit(log.read())
        return seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6), log.read()


def report(what, ours, theirs=None, target=""):
    against = (
        f" against {theirs[0]:6.1f} s, {theirs[1]:.1f} GB: ratio {ours[0] / theirs[0]:.2f}"
        if theirs
        else ""
    )
    print(f"{what:<38}{ours[0]:6.1f} s, {ours[1]:.1f} GB{against}  {target}", flush=True)


def taiwan(folder, data=DATA):
    settings = yaml.safe_load(SETTINGS.read_text())
    settings["data"] |= {"path": str(data), "sha256": None}
    folder.mkdir()
    (folder / "study.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
    return folder


def resampled(folder, rows):
    path = folder / f"{rows}.csv"
    if not path.exists():
        run(folder, sys.executable, "-c", RESAMPLE, DATA, rows, path)
    return path


def build(scratch):
    study = taiwan(scratch / "build")
    run(study, "credit-study", "pages")
    pages = len(list(study.rglob("*.qmd"))) - 1
    run(scratch, *BASELINE, "write_stock_book", "book", pages)
    stock = run(scratch / "book", "quarto", "render")
    report(
        "Cold analyse / stock book", run(study, "credit-study", "analyse"), stock, "(0.15 at most)"
    )
    settings = study / "study.yml"
    settings.write_text(settings.read_text().replace("title: ", "title: Edited. ", 1))
    render = run(study, "quarto", "render")
    report("Render / stock book", render, stock, "(0.35 at most)")
    fits = sum(map(int, re.findall(r"(\d+) fits", render[2])))
    print(f"Fits in that render, after an edit to wording: {fits}")


def scale(scratch):
    small, big = taiwan(scratch / "small"), taiwan(scratch / "large", resampled(scratch, 300_000))
    times = [run(folder, "credit-study", "analyse") for folder in (big, small)]
    report("Analyse 300,000 / 30,000 rows", *times, "(10 at most)")


def large(scratch):
    file = resampled(scratch, 2_000_000)
    run(scratch, "credit-study", "new", "book2m", "--data", file, *NEW, "--miss", 5)
    analysed = run(scratch / "book2m", "credit-study", "analyse")
    report("Analyse 2,000,000 rows from `new`", analysed, target="(105 s and 4 GB at most)")


def operate(scratch):
    study = taiwan(scratch / "operate")
    run(study, "credit-study", "analyse")
    imports = run(
        study, sys.executable, "-c", "import credit_study.cli, credit_study.operate.commands"
    )
    small, big = resampled(scratch, 1000), resampled(scratch, 3_000_000)
    report(
        "Score 1,000 / its imports",
        run(study, "credit-study", "score", small, "--out", "a.csv"),
        imports,
    )
    ours = run(study, "credit-study", "score", big, "--out", "ours.csv")
    run(study, *BASELINE, "fit_pipeline")
    for model in ("by_pipeline", "by_lookup"):
        theirs = run(study, *BASELINE, "analyst_script", model, big, "theirs.csv")
        report(f"Score 3,000,000 / script {model}", ours, theirs, "(0.5 at most, under 2 GB)")
    for rows in (1000, 2_000_000):
        file = resampled(scratch, rows)
        report(
            f"Monitor {rows:,}", run(study, "credit-study", "monitor", file, "--out", "check.html")
        )
        new = ("new", f"new{rows}", "--data", file, *NEW)
        report(f"New {rows:,}", run(scratch, "credit-study", *new))
    lists = [
        pd.read_csv(study / name, index_col="ID", usecols=["ID", "score"])
        for name in ("ours.csv", "theirs.csv")
    ]
    difference = (lists[0] - lists[1])["score"].abs().max()
    print(f"Largest difference in a score, among the clients on both lists: {difference:.1e}")


def workbook(scratch):
    """Within one process, since the imports take longer than the reading."""
    numbers, mixed = scratch / "numbers.xlsx", scratch / "mixed.xlsx"
    pd.read_csv(DATA).to_excel(numbers, index=False)
    loans = pd.read_csv(ROOT / "data/made_up_loans.csv.gz", parse_dates=["issued", "first_account"])
    with pd.ExcelWriter(mixed, engine="openpyxl") as writer:
        loans.to_excel(writer, index=False)
        for cell in writer.book.active["K"]:
            cell.number_format = "0%"
    for path in (numbers, mixed):
        ours = least_time(read_table, path, Wanted([], [], {}, everything=True), Layout())
        theirs = least_time(pd.read_excel, path, engine="calamine")
        ratio = f"ratio {ours / theirs:.2f}  (2 at most)"
        print(f"Read {path.name} / pandas: {ours:.2f} s against {theirs:.2f} s: {ratio}")


def least_time(work, *arguments, **options):
    """The least CPU time of three calls, in seconds."""
    once = functools.partial(work, *arguments, **options)
    return min(timeit.repeat(once, timer=time.process_time, repeat=3, number=1))


if __name__ == "__main__":
    every = (build, scale, large, operate, workbook)
    parts = {part.__name__: part for part in every}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
