"""The tests bring their own settings, so an edit to study.yml fails none of them."""

import shutil

import matplotlib
import pytest
import yaml
from chapter_runner import ROOT
from hypothesis import settings

from credit_study.taiwan import load_study

matplotlib.use("svg")
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

PUBLISHED_SETTINGS = {"costs": {"miss": 5, "false_alarm": 1}, "unit_cost": 300, "seed": 0}


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The fitted study under the published settings. Tests must not change its directory."""
    directory = tmp_path_factory.mktemp("study")
    shutil.copytree(ROOT / "data", directory / "data")
    (directory / "study.yml").write_text(yaml.safe_dump(PUBLISHED_SETTINGS))
    study = load_study(directory)
    assert study.fits.champion
    return study


@pytest.fixture(scope="session")
def copy_study(study, tmp_path_factory):
    """Return a function that copies the study's directory, cache included, with other settings."""

    def copy(**changes):
        directory = shutil.copytree(study.directory, tmp_path_factory.mktemp("copy") / "study")
        (directory / "study.yml").write_text(yaml.safe_dump(PUBLISHED_SETTINGS | changes))
        return directory

    return copy
