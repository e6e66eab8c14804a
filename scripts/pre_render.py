"""Validate the settings and fit the models before the pages, where the terminal shows progress."""

import os
import shutil
import sys
from pathlib import Path

from credit_study.taiwan.cache import get_cache_path, hash_data
from credit_study.taiwan.settings import SettingsError, read_settings
lazy from credit_study.taiwan import load_study

try:
    read_settings(Path("study.yml"))
except SettingsError as error:
    sys.exit(f"Error: {error}")

# A single page fits anything that is missing itself, so it need not wait for these imports.
has_cache = get_cache_path(Path(), hash_data(Path())).exists()
if "QUARTO_PROJECT_RENDER_ALL" in os.environ or not has_cache:
    _ = load_study().remedies  # the last fit, which needs all the others
shutil.rmtree(".quarto/_freeze", ignore_errors=True)  # or a preview would serve old results
