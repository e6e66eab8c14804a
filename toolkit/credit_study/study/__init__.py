"""From study.yml to results: the settings, the order of the steps, privacy and the records.

Start reading at `run.py`. The statistics themselves are in `credit_study.analysis`.
"""
