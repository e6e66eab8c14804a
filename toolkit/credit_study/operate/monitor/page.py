"""The monthly check as one self-contained page. Its words are in report/words/monitor.yml."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from credit_study.operate.monitor.drift import PSI_LOOK
from credit_study.operate.monitor.results import Check, Finding, Outcomes, Rate
from credit_study.presentation import theme
from credit_study.report import charts, standalone, tables
from credit_study.report.charts import Figure
from credit_study.report.tables import Table
from credit_study.report.text import escape
from credit_study.report.words import Phrases, phrases
from credit_study.study.config import Config
from credit_study.study.formats import number

MEASURES = {
    "cost": tables.WHOLE_RANGE,
    "bad_rate": tables.TENTHS_RANGE,
    "recall": tables.TENTHS_RANGE,
    "false_alarm_rate": tables.TENTHS_RANGE,
    "roc_auc": tables.THREE_RANGE,
}


@dataclass(frozen=True)
class Page:
    check: Check
    config: Config
    folder: Path | None

    def worded(self) -> Check:
        findings, unclear = (
            tuple(one.model_copy(update={"text": self._text(one)}) for one in some)
            for some in (self.check.findings, self.check.within_noise)
        )
        said = [findings[0].text] if findings else [self.say("quiet"), *(f.text for f in unclear)]
        if self.check.advice_against:
            said.append(self.say("advice", advice=self.check.advice_against))
        words = {"reason": " ".join(said), "next_step": self.say(f"next.{self.check.step}")}
        return self.check.model_copy(update=words | {"findings": findings, "within_noise": unclear})

    def say(self, key: str, **values: Any) -> str:
        return str(self._words(key, **values)())

    def terminal(self, out: Path) -> str:
        check = self.worded()
        return self.say("terminal", reason=f"{check.reason} {check.next_step}", out=out)

    def html(self) -> str:
        def tag(name: str, key: str) -> str:
            text = self.say(key)
            return f"<{name}>{escape(text)}</{name}>" if text else ""

        check = self.worded()
        parts = [tag("h1", f"verdict.{check.headline}")]
        parts.append(f'<p class="answer">{escape(check.reason)}</p>')
        if others := [*check.findings, *check.within_noise][1:] if check.findings else []:
            parts += ["<ul>", *(f"<li>{escape(one.text)}</li>" for one in others), "</ul>"]
        parts += [tag("p", f"next.{check.step}"), tag("p", "about"), tag("h2", "headings.inputs")]
        exhibits = (self._rates("flagged", check.flagged), self._scores(), self._inputs())
        parts += [exhibit.alone() for exhibit in exhibits]
        parts += [tag("h2", "headings.outcomes"), tag("p", "without_outcome")]
        if check.outcomes:
            faults = [one for one in check.findings if one.column in self.config.cash_columns]
            parts.append(tag("p", "faulty_cash" if faults and not check.outcomes.cash else "cash"))
            parts += [table.alone() for table in self._outcomes(check.outcomes)]
        return standalone.page(self.say("title"), "".join(parts))

    def _words(self, key: str, **values: Any) -> Phrases:
        return phrases(self, f"monitor.{key}", check=self.check, **values)

    def _text(self, finding: Finding) -> str:
        name = self.config.heading(finding.column) if finding.column else None
        quoted = [f"“{value}”" for value in finding.values]
        cause = finding.cause.replace(" ", "_")
        text = self.say(f"causes.{cause}", found=finding, name=name, quoted=quoted)
        return self.say("noise", text=text) if finding.level == "ok" else text

    def _rates(self, key: str, rates: Sequence[Rate]) -> Table:
        rows = [dict(one) | {"column": None, "group": self.say("group", rate=one)} for one in rates]
        formats = {"rate": tables.TENTHS_RANGE, "in_study": tables.TENTHS}
        return Table(self._words(key), "", rows, formats)

    def _scores(self) -> Figure:
        bins, words = self.check.score.bins, self._words("scores")

        def draw(axes: Axes) -> None:
            places = np.arange(len(bins))
            before = [one.share_in_study for one in bins]
            axes.bar(places, [one.share for one in bins], 0.8, color=theme.BLUE)
            axes.hlines(before, places - 0.5, places + 0.5, color=theme.ORANGE)
            axes.set_xticks(places[1:] - 0.5, [number(one.low, 2) for one in bins[1:]], fontsize=8)
            charts.frame(axes, words("x"), words("y"), shares="y")

        return Figure(words, "", draw, height=2.2)

    def _inputs(self) -> Table:
        inputs = sorted(self.check.inputs, key=lambda one: -one.psi)
        rows = [dict(one) | {"column": self.config.heading(one.column)} for one in inputs]
        named = {finding.column for finding in self.check.findings}
        named |= {one.values[0] for one in self.check.findings if one.cause == "columns"}
        strong = [place for place, one in enumerate(inputs) if one.column in named]
        formats = {"psi": tables.THREE, "gaps": tables.TENTHS, "gaps_in_study": tables.TENTHS}
        words = self._words("inputs", highest=inputs[0], matters=PSI_LOOK)
        return Table(words, "", rows, formats, strong)

    def _outcomes(self, found: Outcomes) -> Iterator[Table]:
        words = self._words("outcomes", model=found.model, saving=found.saving)
        measures = [name for name in MEASURES if name != "cost" or self.config.costs]
        rows = [
            {
                "measure": words(f"measures.{name}"),
                "model": getattr(found.model, name),
                "baseline": getattr(found.baseline, name, None),
                "in_study": found.study.get(name),
            }
            for name in measures
        ]
        yield Table(words, "", rows, {row: MEASURES[name] for row, name in enumerate(measures)})

        rows = [
            {"scores": f"{number(one.low, 2)}–{number(one.high, 2)}", "rows": one.rows}
            | {"mean_score": one.mean_score, "bad_rate": one.bad_rate}
            for one in found.calibration
        ]
        words = self._words("calibration", model=found.model)
        yield Table(words, "", rows, {"mean_score": tables.TENTHS, "bad_rate": tables.TENTHS_RANGE})
        if found.false_alarms:
            yield self._rates("false_alarms", found.false_alarms)
