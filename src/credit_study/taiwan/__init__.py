"""What the chapters share: the Taiwan data, its features, models, cost scenarios and policies."""

lazy from credit_study.taiwan.policies import POLICY_NAMES, POLICY_PHRASES
lazy from credit_study.taiwan.scenarios import SCENARIO_NAMES
lazy from credit_study.taiwan.settings import Settings, SettingsError
lazy from credit_study.taiwan.study import Study, load_study

__all__ = [
    "POLICY_NAMES",
    "POLICY_PHRASES",
    "SCENARIO_NAMES",
    "Settings",
    "SettingsError",
    "Study",
    "load_study",
]
