"""The model's targets, as means over split seeds: python bench/seeds.py [FIRST LAST]

The design used seeds 0 to 10, so the default range starts well clear of them.
"""

import sys
from pathlib import Path

import pandas as pd

import credit_study as cs
from credit_study.study.config_file import load_config

EXAMPLE = Path(__file__).parents[1] / "examples" / "taiwan"
CARD = "E18"
OPTIONS = ("fair3", "fair4")
# The reference, the experiments that can be champion, and those that they start from.
NEEDED = ("E06", "E12", "E13", "E17", CARD)


def measure(frame, config, seed):
    """Each list on the test rows. The card and each option are made champion in turn."""
    experiments = [one for one in config.experiments if one.id in NEEDED]

    def results(champion):
        changes = {"seed": seed, "champion": champion, "experiments": experiments}
        changes["priced_by"] = "count"  # so that the audit and its options are the list by risk's
        return cs.analyse(frame, config.model_copy(update=changes)).results

    found = results("auto")
    test, gap, proxy = found.test, found.fairness.widest, found.fairness.proxy
    print(seed, found.champion, gap and gap.groups, proxy and proxy.column, flush=True)
    others = {
        "reference": test.reference,
        "card": test.model if found.champion == CARD else results(CARD).test.model,
        **{name: results(f"{found.champion}-{name}").test.model for name in OPTIONS},
    }
    rows = {
        name: {"called": one.flag_rate, "recall": one.recall, "age ratio": one.ratio}
        | {"count": 1 - one.cost / test.baseline.cost}
        for name, one in (test.lists | others).items()
    }
    for entry in test.ledger:
        rows[entry.list][entry.pricing] = entry.saving
    behind = [one.pricing for one in test.ledger if one.list == "hedged" and one.saving < 0]
    surely = [one.pricing for one in test.ledger if one.list == "hedged" and one.saving.high < 0]
    print(f"  the hedged list is behind under {behind}, and surely under {surely}", flush=True)
    return pd.DataFrame(rows, dtype=float).T


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:] or (101, 110))
    config = load_config(EXAMPLE)
    frame = pd.read_csv(config.data.path)
    runs = pd.concat(measure(frame, config, seed) for seed in range(first, last + 1))
    by_list = runs.groupby(level=0, sort=False)
    print("Means", by_list.mean().round(3).to_string(), sep="\n")
    print("Standard deviations", by_list.std().round(3).to_string(), sep="\n")
