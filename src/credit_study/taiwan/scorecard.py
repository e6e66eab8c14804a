"""The fitted scorecard as a table, for the report and for scorecard.csv."""

import json

import numpy as np
import pandas as pd

from credit_study.analysis import Scorecard
from credit_study.analysis.bins import compute_psi
from credit_study.analysis.labels import format_label
from credit_study.analysis.models.table import assign_bands, list_bands


def tabulate_scorecard(card: Scorecard, training: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Return `card.table_` with each band's limits, and each input's PSI from training to test."""
    rows = []
    for term in card.model_.terms:
        bands = list_bands(term)
        band_indices = [
            assign_bands(term, part[[term.column]].astype(float)) for part in (training, test)
        ]
        psi = compute_psi(*(np.bincount(indices, minlength=len(bands)) for indices in band_indices))
        for band in bands:
            values = json.dumps([format_label(value) for value in band.values])
            rows.append({"low": band.low, "high": band.high, "values": values, "psi": psi})
    table = card.table_.join(pd.DataFrame(rows).replace([-np.inf, np.inf], np.nan))
    table = table.astype({"rows": int})
    table.attrs = {"base_points": card.base_points, "odds": card.odds, "double": card.double}
    return table.sort_values("information_value", ascending=False, kind="stable")
