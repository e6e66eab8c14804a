"""The folder .credit-study, which keeps a fitted study until what it was made from changes."""

import hashlib
import itertools
import json
import platform
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path

lazy import pandas as pd

import credit_study
from credit_study.study import model_file
from credit_study.study.config import Config, Data
from credit_study.study.config_file import source_files
from credit_study.study.messages import StudyError
from credit_study.study.replacing import replacing
from credit_study.study.results import Number, PolicyFacts, Record, Results

STORE = ".credit-study"
PARTS = ("train", "validation", "test")
AGAIN = "Run `credit-study analyse` or `quarto render`, read the result, then try again."
READERS = ("pyarrow", "python-calamine", "xlrd")
LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy", "skops", *READERS)
# The code and the word lists that can change a result, the stored rows or the stored model.
SOURCES = ("analysis/**/*.py", "study/**/*.py", "intake/**/*.*", "operate/*.py", "*/formats.py")
BYSTANDERS = ("scaffold.py", "checklist.py", "commands.py", "output.py", "score.py")


class Identity(Record):
    fingerprint: str
    data_sha256: str
    settings_sha256: str
    versions: Mapping[str, str]


class Info(Identity):
    """model_info.json. Its policy is the one that `score` follows."""

    champion: str
    inputs: tuple[str, ...]
    threshold: Number | None
    policy: PolicyFacts
    costs: Mapping[str, float | str | Mapping[str, float]] | None
    priced_by: str
    capacity: float | None
    seed: int


def identify(config: Config, folder: Path, data_sha256: str) -> Identity:
    boosters = sorted({trial.model for trial in config.experiments if trial.booster})
    versions = {"python": platform.python_version()}
    versions |= {name: _version(name) for name in (*LIBRARIES, *boosters)}
    settings = settings_checksum(config, folder)
    made_from = [data_sha256, settings, versions, config.model_dump(mode="json")]
    digest = hashlib.sha256(json.dumps(made_from).encode())
    for pattern, directory in itertools.product(SOURCES, sorted(credit_study.__path__)):
        for source in sorted(Path(directory).glob(pattern)):
            if "__pycache__" not in source.parts and source.name not in BYSTANDERS:
                digest.update(source.read_bytes())
    return Identity(
        fingerprint=digest.hexdigest()[:16],
        data_sha256=data_sha256,
        settings_sha256=settings,
        versions=versions,
    )


def describe(identity: Identity, config: Config, results: Results, policy: PolicyFacts) -> Info:
    costs = config.costs.model_dump(exclude={"vary"}, exclude_none=True) if config.costs else None
    if config.costs and config.costs.flat:
        costs = {"miss": float(config.costs.miss), "false_alarm": float(config.costs.false_alarm)}
    return Info(
        **dict(identity),
        champion=results.champion,
        inputs=results.inputs,
        threshold=policy.threshold if policy.one_threshold else None,
        policy=policy,
        costs=costs,
        priced_by=config.priced_by,
        capacity=config.capacity,
        seed=config.seed,
    )


def settings_checksum(config: Config, folder: Path) -> str:
    """Of what the user chose, so that a later release's new keys and defaults leave it alone."""
    chosen = config.model_dump(mode="json", exclude_defaults=True)
    digest = hashlib.sha256(json.dumps(chosen, sort_keys=True).encode())
    for path in source_files(config, folder).values():
        digest.update(path.read_bytes())
    return digest.hexdigest()


def data_checksum(data: Data) -> str:
    path = Path(data.path or "")
    try:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise StudyError(
            f"Cannot open {path}: {error.strerror}. Correct data.path in study.yml."
        ) from None
    if data.sha256 and found != data.sha256.lower():
        raise StudyError(
            f"{path.name} is damaged or altered: its checksum is not data.sha256 in study.yml. "
            f"Restore the file or, if the change is meant, set data.sha256 to {found}."
        )
    return found


def _version(library: str) -> str:
    for name in (library, f"{library}-cpu"):
        for installed in metadata.distributions(name=name):
            return installed.version
    return "not installed"


def write(
    folder: Path, info: Info, results: Results, rows: Callable[[str], pd.DataFrame], model: str
) -> None:
    """The stored study is replaced only once the new one is whole."""
    store = folder / STORE
    try:
        store.mkdir(exist_ok=True)
        (store / ".gitignore").write_text("*\n", "utf-8")
    except OSError as error:
        raise StudyError(f"Cannot write {store}: {error.strerror}.") from None
    # The files take their places in reverse order. Until the last has, the first contradicts it.
    with ExitStack() as files:

        def scratch(name: str) -> Path:
            return files.enter_context(replacing(store / name))

        scratch("model_info.json").write_text(info.to_json(), "utf-8")
        scratch("results.json").write_text(results.to_json(), "utf-8")
        for part in PARTS:
            rows(part).to_parquet(scratch(f"{part}.parquet"))
        scratch("model.json").write_text(model, "utf-8")


def holds(folder: Path, current: str) -> bool:
    """Whether the store is whole, and has this fingerprint."""
    store = folder / STORE
    try:
        info, model = read_info(folder), model_file.read(store / "model.json", AGAIN)
        read_results(folder)
    except StudyError:
        return False
    whole = all((store / f"{part}.parquet").exists() for part in PARTS)
    return whole and info.fingerprint == model["fingerprint"] == current


def reported(folder: Path, config: Config) -> str:
    """The reported model's fingerprint. It outlasts an upgrade, but not new data or settings."""
    info = read_info(folder)
    changes = {
        "the data": data_checksum(config.data) != info.data_sha256,
        "the settings": settings_checksum(config, folder) != info.settings_sha256,
    }
    for what, changed in changes.items():
        if changed:
            raise StudyError(
                f"There has been a change to {what} since the model with the fingerprint "
                f"{info.fingerprint} was reported. Nothing was scored. {AGAIN}"
            )
    return info.fingerprint


def require_same(folder: Path, expected: str, found: str) -> None:
    if found != expected:
        raise StudyError(f"{folder / STORE} now holds another model. {AGAIN}")


def read_rows(folder: Path, expected: str, part: str) -> pd.DataFrame:
    rows = pd.read_parquet(folder / STORE / f"{part}.parquet")
    require_same(folder, expected, rows.attrs["fingerprint"])
    return rows


def read_info(folder: Path) -> Info:
    return _read(Info, folder, "model_info.json")


def read_results(folder: Path) -> Results:
    return _read(Results, folder, "results.json")


def _read[R: Record](kind: type[R], folder: Path, name: str) -> R:
    try:
        return kind.model_validate_json((folder / STORE / name).read_bytes())
    except OSError:
        problem = "has no results yet"
    except ValueError:
        problem = "has results that are damaged, or that an earlier release wrote"
    raise StudyError(f"The study in {folder} {problem}. {AGAIN}")
