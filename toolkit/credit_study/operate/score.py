"""The monthly action list, from exactly the model that the report tested."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credit_study.analysis.costs import compute_max_flagged
from credit_study.analysis.models.terms import Additive
from credit_study.intake.reading import check_ids
from credit_study.operate.approved import NO_ACTION, WORKERS, Overrides, Scorer, Source
from credit_study.operate.export import find_scorer
from credit_study.study.features import with_features
from credit_study.study.messages import StudyError
from credit_study.study.reasons import MOST_REASONS
from credit_study.study.ties import make_tie_ids, sort_by_priority

CHUNK = 50_000


def action_list(
    clients: pd.DataFrame | str | Path,
    study: str | Path = ".",
    *,
    top: int | None = None,
    everybody: bool = False,
    **layout: Any,
) -> pd.DataFrame:
    """Who to act on, highest priority first: the id, `rank`, `score` and `reason_1` to `reason_3`.

    A scorecard gives its `points` too.
    `clients` is a data frame or a file, and `study` a folder or an exported model. `top` acts on
    the first so many, whatever the threshold. `everybody` lists the others too, and adds
    `decision` and `band`. The result's `attrs` hold the model's `fingerprint`, the rows `scored`,
    any `surprises` and the study's `advice_against` using the model.
    """
    source = clients if isinstance(clients, pd.DataFrame) else Path(clients)
    return make_list(source, find_scorer(Path(study)), layout, top=top, everybody=everybody)


def make_list(
    source: Source, scorer: Scorer, layout: Overrides, *, top: int | None, everybody: bool
) -> pd.DataFrame:
    policy, id_column = scorer.approved.policy, scorer.config.data.id
    if top is None and policy.kind == "illustration":
        raise StudyError(
            "This study has no costs, so it has no threshold. Say how many to list with --top, "
            "or set costs in study.yml and run `credit-study analyse`."
        )
    if top is not None and top < 1:
        raise StudyError(f"--top must be 1 or more, not {top}.")

    cells = scorer.open(source, layout, [id_column, *scorer.decision_columns])
    id_cells = cells.hand_over(id_column) if id_column else cells
    columns = scorer.read(cells)
    with ThreadPoolExecutor(WORKERS) as pool:
        checked = pool.submit(check_ids, id_cells, id_column, unique=True)
        surprises = pool.submit(_surprises, columns, scorer)
        parts = [columns.iloc[start : start + CHUNK] for start in range(0, len(columns), CHUNK)]
        scores, priority, *points = np.hstack(list(pool.map(partial(_rank, scorer), parts)))
        ids = checked.result()
        wanted = policy.wanted(priority) | (top is not None)
        indices = np.flatnonzero(wanted | everybody)
        tie_ids = make_tie_ids(ids if id_column else None, len(ids)).iloc[indices]
        ordered = indices[sort_by_priority(priority[indices], tie_ids, scorer.config.seed)]
        acted = ordered[: min(wanted.sum(), top or compute_max_flagged(policy.capacity, len(ids)))]
        chunks = np.split(acted, range(CHUNK, len(acted), CHUNK)) if len(acted) else []
        said = list(pool.map(partial(_reasons, scorer, columns), chunks))

    listed = ordered if everybody else acted
    found: dict[str, Any] = {"rank": np.arange(len(listed)) + 1, "score": scores[listed]}
    if points:
        found["points"] = points[0][listed].astype(int)
    if everybody:
        decisions = pd.array([NO_ACTION, scorer.config.words.act], dtype="str")
        found["decision"] = decisions.take((found["rank"] <= len(acted)).astype(np.intp))
        found["band"] = np.searchsorted(scorer.approved.rating_edges, found["score"]) + 1
    unsaid = pa.nulls(len(listed) - len(acted), pa.large_string())
    for place in range(MOST_REASONS):
        texts = pa.chunked_array([*(part[place] for part in said), unsaid])
        found[f"reason_{place + 1}"] = pd.array(texts, dtype="str")
    actions = pd.DataFrame({scorer.id_heading: ids.array[listed], **found}, copy=False)
    actions.attrs = {
        "fingerprint": scorer.approved.fingerprint,
        "scored": len(ids),
        "surprises": surprises.result(),
        "advice_against": scorer.approved.advice_against,
    }
    return actions


def _surprises(columns: pd.DataFrame, scorer: Scorer) -> list[tuple[str, str, int]]:
    """(kind, column, rows) for what the study did not meet, in any column that decides."""
    seen, before = scorer.approved.seen, scorer.approved.snapshot.inputs
    if seen.keys() & scorer.config.features:
        columns = scorer.with_features(columns)
    return [
        (kind, name, rows)
        for name in seen
        if name in columns
        for kind, rows in seen[name].surprises(columns[name], before[name].commonest).items()
        if rows
    ]


def _rank(scorer: Scorer, columns: pd.DataFrame) -> np.ndarray:
    """The scores, the priorities and, on a card, the points."""
    frame, model = scorer.with_features(columns), scorer.model
    scores = model.predict_risk(frame)
    points = [model.compute_points(frame)] if isinstance(model, Additive) and model.is_card else []
    priority = scorer.approved.policy.priority(scores, scorer.stakes(frame))
    return np.array([scores, priority, *points])


def _reasons(scorer: Scorer, columns: pd.DataFrame, rows: np.ndarray) -> list[pa.Array]:
    frame, reasons = scorer.with_features(columns.iloc[rows]), scorer.reasons
    contributions, seen = scorer.model.explain(frame)[1], scorer.approved.seen
    codes = {name: tuple(seen[name].codes(frame[name])) for name in reasons.codes}
    if codes != reasons.codes:  # a new code is scored as an amount, but never quoted as one
        frame, reasons = with_features(frame, scorer.config, codes), replace(reasons, codes=codes)
    return reasons.sentences(frame, contributions)
