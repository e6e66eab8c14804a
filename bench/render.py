"""Time the render against release 3.0: python bench/render.py [RUN_COUNT]

Release 3.0 comes from git history, and runs in this environment. It is timed with its kernel
server, which only Linux has, and on ordinary kernels. Figures are the fastest of the runs.
"""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
RELEASE = "05cd500"
CHAPTER = "chapters/threshold.qmd"


def check_out(revision: str, directory: Path) -> Path:
    archive = subprocess.run(
        ["git", "archive", revision], cwd=ROOT, capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(directory)
    # A pip install compiles the source, so no page should pay for that.
    subprocess.run([sys.executable, "-m", "compileall", "-q", directory / "src"], check=True)
    return directory


def time_render(directory: Path, *arguments: str) -> float:
    environment = os.environ | {"PYTHONPATH": str(directory / "src")}
    start = time.perf_counter()
    command = ["quarto", "render", *arguments]
    subprocess.run(command, cwd=directory, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def time_variants(directory: Path) -> dict[str, tuple[float, float]]:
    """Return each variant's seconds for a cold render, and for one chapter after an edit."""
    variants = {
        "This release": check_out("HEAD", directory / "current"),
        "3.0, ordinary kernels": check_out(RELEASE, directory / "ordinary"),
        "3.0, kernel server": check_out(RELEASE, directory / "server"),
    }
    kernels = variants["3.0, ordinary kernels"] / "src/credit_study/report/kernels.py"
    kernels.write_text(kernels.read_text().replace('sys.platform == "linux"', "False"))
    seconds = {}
    for name, project in variants.items():
        cold = time_render(project)
        with (project / CHAPTER).open("a") as chapter:
            chapter.write("\nOne more sentence.\n")
        seconds[name] = cold, min(time_render(project, CHAPTER) for _ in range(3))
        shutil.rmtree(project)
    return seconds


def main(run_count: int) -> None:
    runs = defaultdict(list)
    for _ in range(run_count):
        with tempfile.TemporaryDirectory() as directory:
            for name, seconds in time_variants(Path(directory)).items():
                runs[name].append(seconds)
    fastest = {name: [min(times) for times in zip(*runs[name], strict=True)] for name in runs}
    own_cold, own_chapter = fastest["This release"]
    for name, (cold, chapter) in fastest.items():
        ratios = f"{own_cold / cold:.2f} and {own_chapter / chapter:.2f}"
        print(f"{name}: cold {cold:.1f} s, one chapter {chapter:.1f} s; ratios {ratios}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2)
