"""Where fits are cached: in a directory named for the data, source code and library versions."""

import hashlib
import platform
from importlib.metadata import version
from pathlib import Path

DATA_FILE = Path("data/credit_default_taiwan.csv.gz")
CACHE_DIRECTORY = ".fit_cache"
VERSIONS = {"python": platform.python_version()}
VERSIONS |= {name: version(name) for name in ("numpy", "pandas", "scikit-learn", "scipy")}
# Read at import, so that it describes the code that runs, even if a file is edited later.
SOURCE_CODE = b"".join(
    path.read_bytes()
    for package in ("analysis", "taiwan")
    for path in sorted(Path(__file__).parents[1].glob(f"{package}/**/*.py"))
)


def hash_data(directory: Path) -> str:
    """Return the SHA-256 of the data file under `directory`."""
    return hashlib.sha256((directory / DATA_FILE).read_bytes()).hexdigest()


def get_cache_path(directory: Path, data_sha256: str) -> Path:
    """Return the cache for this data, source code and set of library versions."""
    digest = hashlib.sha256(f"{data_sha256}{VERSIONS}".encode() + SOURCE_CODE)
    return directory / CACHE_DIRECTORY / digest.hexdigest()[:16]
