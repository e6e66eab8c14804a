"""A credit-default case study, and a toolkit that studies a lender's own book.

`analysis`, `presentation` and `taiwan` are the case study. The names exported here belong to the
toolkit, which the case study never imports.
"""

from pathlib import Path

lazy from credit_study.operate.loading import analyse, load
lazy from credit_study.operate.score import action_list
lazy from credit_study.study.finished import Study
lazy from credit_study.study.messages import StudyError

__all__ = ["Study", "StudyError", "action_list", "analyse", "load"]

# In a checkout the package spans src/ and, if it is there, toolkit/. A wheel merges the two.
_toolkit_directory = Path(__file__).parents[2] / "toolkit" / "credit_study"
if _toolkit_directory.is_dir():
    __path__.append(str(_toolkit_directory))
