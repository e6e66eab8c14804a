"""The computed lines of the model card."""

from credit_study.report.words import passages

__getattr__ = passages("card")
