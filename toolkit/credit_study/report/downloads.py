"""The data files that are published beside the pages."""

import csv
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from credit_study.report.topics.scorecard import band_name
from credit_study.report.words import say
from credit_study.study.finished import Study
from credit_study.study.formats import as_text_cell
from credit_study.study.results import Card


def write_downloads(study: Study, site: Path) -> None:
    results = study.results
    (site / "results.json").write_text(results.to_json(), "utf-8")
    (site / "model_info.json").write_text(study.info.to_json(), "utf-8")
    log = [
        {"id": entry.id, "change": say(study, "common.change", id=entry.id)}
        | entry.model_dump(mode="json", exclude={"columns", "folds"})
        for entry in results.experiments
    ]
    _write_csv(site / "experiment_log.csv", log)
    if results.scorecard:
        _write_csv(site / "scorecard.csv", _card_lines(study, results.scorecard))
    if results.specification:
        points = [point.model_dump(mode="json") for point in results.specification.points]
        base = {"column": "", "kind": "base", "at": None, "value": None}
        _write_csv(
            site / "specification.csv", [base | {"log_odds": results.specification.base}, *points]
        )


def _card_lines(study: Study, card: Card) -> list[dict[str, Any]]:
    """`band` is as the page has it. `values` is a JSON list, so that no label reads as two."""
    return [
        {"input": one.column, "band": str(band_name(study, one.column, band))}
        | band.model_dump(mode="json", exclude={"group"})
        | {"values": json.dumps(band.values, ensure_ascii=False)}
        | one.model_dump(mode="json", include={"information_value", "psi"})
        | {"by_hand": " ".join(one.by_hand)}
        for one in card.inputs
        for band in one.bands
    ]


def _write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        for row in rows:
            table.writerow(
                {k: as_text_cell(v) if isinstance(v, str) else v for k, v in row.items()}
            )
