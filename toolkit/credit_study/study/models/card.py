"""A scorecard as it is published: its bands, and what the train rows show in each."""

import numpy as np

from credit_study.analysis.bins import compute_psi
from credit_study.analysis.columns import get_measured_values
from credit_study.analysis.labels import format_label
from credit_study.analysis.models import table
from credit_study.analysis.models.terms import Additive, Term
from credit_study.study.groups import band_names
from credit_study.study.privacy import behind
from credit_study.study.results import Card, CardBand, CardInput
from credit_study.study.rows import Rows


def describe_card(id: str, model: Additive, train: Rows, test: Rows, cut: float | None) -> Card:
    """The inputs in the order of their information value. `cut` is a threshold in force."""
    inputs = [_card_input(term, train, test) for term in model.terms]
    inputs.sort(key=lambda one: -one.information_value)
    return Card(id=id, inputs=tuple(inputs), cut_off=None if cut is None else model.cut_off(cut))


def _card_input(term: Term, train: Rows, test: Rows) -> CardInput:
    values, bands = train.frame[term.column], table.list_bands(term)
    cells, gate = table.assign_bands(term, train.frame), train.gate
    shown = table.build_band_table(term, train.frame, train.bad, np.ones(len(train)))
    clients = gate.in_total(cells, shown["rows"])
    outcomes = np.minimum(clients, gate.in_total(cells, shown["rows"], train.bad))
    whole = bool((get_measured_values(values, term.levels) % 1 == 0).all())
    ranges = band_names(term.nodes, whole, for_card=True)
    printed = [
        CardBand(
            group=ranges[place] if band.kind == "band" else str(band),
            kind=band.kind,
            low=band.low if np.isfinite(band.low) else None,
            high=band.high if np.isfinite(band.high) else None,
            values=tuple(map(format_label, band.values)),
            points=shown["points"][place],
            **{name: behind(clients[place], shown[name][place]) for name in ("rows", "share")},
            **{name: behind(outcomes[place], shown[name][place]) for name in ("bad_rate", "woe")},
        )
        for place, band in enumerate(bands)
    ]

    later = table.assign_bands(term, test.frame)
    tested = test.gate.in_total(later, np.bincount(later, None, len(bands)))
    rated, counted = outcomes >= gate.floor, np.minimum(clients, tested) >= gate.floor
    good, bad = _pooled(cells[~train.bad], rated), _pooled(cells[train.bad], rated)
    shift = compute_psi(_pooled(cells, counted), _pooled(later, counted))
    return CardInput(
        column=term.column,
        information_value=table.compute_information_value(good, bad),
        psi=shift if counted[cells].any() else np.nan,
        by_hand=tuple(term.by_hand),
        bands=tuple(printed),
    )


def _pooled(cells: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """Rows by band. The withheld count as one, or a sum would be a second equation for them."""
    return np.bincount(np.where(shown[cells], cells, len(shown)), minlength=len(shown) + 1)
