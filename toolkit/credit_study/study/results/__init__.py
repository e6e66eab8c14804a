"""What a study finds, as frozen records with the names of results.json."""

from credit_study.study.results.data import *  # noqa: F403
from credit_study.study.results.decisions import *  # noqa: F403
from credit_study.study.results.fairness import *  # noqa: F403
from credit_study.study.results.models import *  # noqa: F403
from credit_study.study.results.record import *  # noqa: F403
from credit_study.study.results.study import *  # noqa: F403
