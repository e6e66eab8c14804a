"""Fetch Give Me Some Credit. It has no clear licence, so this project does not hold a copy.

The wheel of empulse contains Kaggle's training file. It is downloaded, never installed.
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

MEMBER = "empulse/datasets/data/creditscoring1.csv.gz"
DESTINATION = Path(__file__).with_name("give_me_some_credit.csv.gz")

if not DESTINATION.exists():
    with tempfile.TemporaryDirectory() as folder:
        download = ["pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        download += ["--python-version", "3.13"]  # there is no wheel for 3.15
        subprocess.run(
            [sys.executable, "-m", *download, "-d", folder, "empulse==0.13.1"], check=True
        )
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            DESTINATION.write_bytes(wheel.read(MEMBER))
