"""The files that the site holds beside its pages."""

import hashlib
import json
from pathlib import Path

import pandas as pd

from credit_study.presentation import ASSETS
from credit_study.taiwan.cache import VERSIONS
from credit_study.taiwan.charts import draw_link_preview
from credit_study.taiwan.study import Study

REDIRECTS = {
    "baselines": "threshold",
    "what-if": "results",
    "reasons": "scorecard",
    "code": "appendix",
}


def write_downloads(study: Study, site: Path) -> None:
    """Add the result files, the link preview, the 404 page and redirects to the rendered `site`."""
    samples = {"test": study.test.savings, "out_of_fold": study.out_of_fold.savings}
    savings = pd.concat(samples).rename_axis(["sample", "policy", "scenario"])
    savings[["cost", "saving", "low", "high"]].to_csv(site / "savings.csv")
    log = study.experiment_log.rename(columns={"role": "decision"})
    log.assign(inputs=log["inputs"].str.join(" ")).to_csv(site / "experiment_log.csv")
    study.fits.scorecard.to_csv(site / "scorecard.csv", index=False)
    (site / "model_info.json").write_text(json.dumps(describe_model(study), indent=1) + "\n")
    draw_link_preview(study.out_of_fold).savefig(site / "preview.png", dpi=200)

    script = (ASSETS / "find-home.js").read_text()
    (site / "404.html").write_text(
        (ASSETS / "404.html").read_text().replace("/* script */", script)
    )
    (site / "chapters").mkdir(exist_ok=True)
    for old, new in REDIRECTS.items():  # Quarto's `aliases` would need front matter in a chapter
        redirect = f'<!doctype html><meta http-equiv="refresh" content="0; url={new}.html">'
        if not (study.directory / "chapters" / f"{old}.qmd").exists():
            (site / "chapters" / f"{old}.html").write_text(redirect)
    (site / ".nojekyll").touch()  # or GitHub Pages skips names that start with an underscore


def describe_model(study: Study) -> dict[str, object]:
    """Return the contents of model_info.json. The blended policy has no single threshold."""
    fits, settings = study.fits, study.settings
    used = set(fits.contributions)
    return {
        "fingerprint": study.fingerprint,
        "data_sha256": study.data_sha256,
        "settings_sha256": hashlib.sha256(settings.model_dump_json().encode()).hexdigest(),
        "versions": VERSIONS,
        "champion": fits.champion,
        "inputs": [source for source, derived in fits.dependents.items() if derived & used],
        "threshold": None,
        "policy": {"kind": "own", "threshold": None, "capacity": settings.capacity},
        "priced_by": "hedged",
        "pd_cutoff": study.cutoff,
        "recommendation": study.out_of_fold.recommendation,
        **settings.model_dump(),
    }
