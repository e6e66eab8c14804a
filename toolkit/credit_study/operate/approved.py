"""The tested model, with all that `score` and `monitor` need to use it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credit_study.analysis.costs import UNPRICED, Pricing
from credit_study.intake.cells import Cells
from credit_study.intake.header import Wanted
from credit_study.intake.reading import Reading, open_cells, read_column
from credit_study.operate.snapshot import Seen, Snapshot
from credit_study.study.config import Config, Layout
from credit_study.study.decision import Policy, Scenario
from credit_study.study.features import recoded, with_features
from credit_study.study.models.fitted import Model
from credit_study.study.reasons import Reasons
from credit_study.study.results import Advice, Baseline, Record

NO_ACTION = "no action"  # the other decision is the study's own word, words.act
HEADINGS = ("rank", "points", "score", "decision", "band", "reason_1", "reason_2", "reason_3")
IN_FILE = "_in_file"  # ends the name of a user's column that has the name of one of ours
WORKERS = 2  # NumPy and Arrow let go of the interpreter while they work
type Source = Path | pd.DataFrame
Overrides = Mapping[str, Any]  # where a month's layout is not the study's, such as its encoding
Names = Sequence[str | None]


class Approved(Record):
    """What the study learnt, besides the model. It describes no single client."""

    fingerprint: str
    policy: Policy  # the one that `score` follows
    baseline: Baseline
    rating_edges: tuple[float, ...]
    readings: Mapping[str, Reading]
    codes: Mapping[str, tuple[float, ...]]
    usual: Mapping[str, tuple[float, float]]
    good: tuple[str, ...]
    unique_ids: bool
    seen: Mapping[str, Seen]
    snapshot: Snapshot
    # Format version 1 has none of these.
    advice_against: Advice | None = None  # the report's, if that was to do without the model
    discloses: str | None = None  # why the model may not leave a private study; "" if it may
    versions: Mapping[str, str] = {}


@dataclass(frozen=True)
class Scorer:
    """Its frames hold the columns after recodes, and the features."""

    model: Model
    approved: Approved
    config: Config

    @property
    def inputs(self) -> list[str]:
        """The file's columns that the model reads."""
        return self.config.sources(self.model.columns)

    @property
    def id_heading(self) -> str:
        name = self.config.data.id or "row"
        return f"{name} id" if name.lower() in HEADINGS else name

    @property
    def stake_columns(self) -> list[str]:
        costs, exposures = self.config.costs, self.approved.policy.exposures
        sources = [one.source for one in exposures]
        return self.config.behind(costs.miss, costs.false_alarm, *sources) if costs else []

    @property
    def decision_columns(self) -> list[str]:
        """The inputs and, where each row has its own break-even, what its stakes read."""
        own = self.approved.policy.kind == "own"
        return self.config.sources(self.inputs + self.stake_columns) if own else self.inputs

    @property
    def reasons(self) -> Reasons:
        return Reasons(self.config, self.model.columns, self.approved.codes, self.approved.usual)

    def open(self, month: Source, layout: Overrides, needed: Names, optional: Names = ()) -> Cells:
        data = self.config.data
        usual = {name: getattr(data, name) for name in Layout.model_fields}
        given = {name: value for name, value in layout.items() if value is not None}
        return open_cells(month, Wanted(needed, optional, data.rename), Layout(**usual | given))

    def read(self, cells: Cells) -> pd.DataFrame:
        """In the study's types, after recodes. Each column leaves `cells`, to keep memory down."""
        readings, entries = self.approved.readings, self.config.columns
        names = [name for name in readings if name in cells.table]

        def read(name: str, own: Cells) -> pd.Series:
            return recoded(read_column(own, name, readings[name]), entries[name].recode)

        with ThreadPoolExecutor(WORKERS) as pool:
            columns = list(pool.map(read, names, map(cells.hand_over, names)))
        return pd.DataFrame(dict(zip(names, columns, strict=True)), cells.table.index, copy=False)

    def with_features(self, columns: pd.DataFrame) -> pd.DataFrame:
        return with_features(columns, self.config, self.approved.codes)

    def pricing(self, frame: pd.DataFrame) -> Pricing:
        return Scenario(self.config).pricing(frame, self.approved.policy.exposures)

    def stakes(self, frame: pd.DataFrame) -> Pricing:
        """The prices that decide. A threshold needs none, and a month may lack their columns."""
        return self.pricing(frame) if self.approved.policy.kind == "own" else UNPRICED

    def flags(self, frame: pd.DataFrame, scores: np.ndarray, tie_ranks: np.ndarray) -> np.ndarray:
        return self.approved.policy.flags(scores, self.stakes(frame), tie_ranks)


@dataclass(frozen=True)
class Estimator:
    """Takes the study's own rows, or a frame with the file's columns."""

    scorer: Scorer
    classes_ = np.array([0, 1])

    def __repr__(self) -> str:
        return f"Estimator(fingerprint={self.scorer.approved.fingerprint!r})"

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """For each row, the probability of a good outcome and that of a bad one."""
        scores = self.scorer.model.predict_risk(self.scorer.with_features(self._columns(frame)))
        return np.column_stack([1 - scores, scores])

    def _columns(self, frame: pd.DataFrame) -> pd.DataFrame:
        scorer, names = self.scorer, self.scorer.inputs
        moved = {name: frame[name + IN_FILE] for name in names if name + IN_FILE in frame}
        frame = frame.assign(**moved)
        if frame.attrs.get("fingerprint") != scorer.approved.fingerprint:
            return scorer.read(scorer.open(frame, {}, names))
        # The study's own rows are already renamed, recoded and in its units.
        cells = open_cells(frame, Wanted(names), Layout())
        kinds = {name: Reading(kind=scorer.approved.readings[name].kind) for name in names}
        return pd.DataFrame({name: read_column(cells, name, kinds[name]) for name in names})
