"""The explorer's markup. Python computes every view, and explorer.js only looks one up."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from credit_study.presentation import ASSETS


def build_explorer(
    sliders: Mapping[str, tuple[Sequence[str], int]],
    choices: tuple[str, Mapping[str, str], str],
    views: Mapping[Any, Sequence[Mapping[str, Any]]],
    title: str,
    note: str,
) -> str:
    """Return the HTML of an explorer with two sliders and a group of radio buttons.

    `sliders` maps each label to its steps and its initial index. `choices` holds the buttons'
    legend, their labels by key, and the initial key. `views` has, for each key, a view for each
    pair of steps, with `bars` of (name, length, text, highlighted), `figures` of (name, text) and
    a `verdict`.
    """
    controls = [
        f'<label>{escape(label)} <b aria-hidden="true"></b><input type="range" '
        f'max="{len(steps) - 1}" value="{start}" autocomplete="off"></label>'
        for label, (steps, start) in sliders.items()
    ]
    legend, labels, initial_key = choices
    if len(labels) > 1:
        buttons = "".join(
            f'<label><input type="radio" name="pricing" value="{key}" autocomplete="off"'
            f"{' checked' if key == initial_key else ''}> {escape(label)}</label>"
            for key, label in labels.items()
        )
        controls.append(f"<fieldset><legend>{escape(legend)}</legend>{buttons}</fieldset>")
    data = {"steps": [steps for steps, _ in sliders.values()], "views": views}
    data_json = json.dumps(data).replace("<", "\\u003c")
    return (
        f'<div id="explorer" hidden>{"".join(controls)}<p id="explorer-title">{escape(title)}</p>'
        '<div class="bars" role="group" aria-labelledby="explorer-title"></div>'
        '<div aria-live="polite"><dl class="key-figures"></dl><p class="verdict"></p></div>'
        f'<p class="note">{escape(note)}</p></div>'
        f'<script type="application/json" id="explorer-data">{data_json}</script>'
        f"<script>{(ASSETS / 'explorer.js').read_text()}</script>"
    )
