"""What the pages call: for each topic, its passages, tables and figures.

Each takes the study. The words are in the file of the same name under report/words/. An exhibit
that does not apply to a study returns NOTHING. The types that they share are gathered here.
"""

# ruff: noqa: F401
from matplotlib.axes import Axes

from credit_study.report.charts import Figure
from credit_study.report.tables import Table
from credit_study.report.text import NOTHING, Text
from credit_study.study.finished import Study
