import pytest

from credit_study.taiwan import SettingsError, load_study
from credit_study.taiwan.settings import read_settings

VALID = "costs: {miss: 5}\nunit_cost: 300\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID + "capacty: 0.2", "capacty is not a setting"),
        (VALID + "capacity: 25", "capacity: .*less than or equal to 1; got 25"),
        (VALID + "capacity: 25%", "capacity: .*got '25%'"),
        (VALID + "seed: -1", "seed: .*got -1"),
        ("costs: {miss: 1,500}\nunit_cost: 1", "costs.500"),
        ("costs: {miss: .nan}\nunit_cost: 1", "costs.miss"),
        ("costs: {miss: 0}\nunit_cost: 1", "costs.miss: .*greater than 0"),
        ("costs: {miss: 5}", "unit_cost is required"),
        ("costs: {miss: 5", "not valid YAML"),
        ("", "the file"),
    ],
)
def test_an_invalid_setting_is_named(tmp_path, text, message):
    (tmp_path / "study.yml").write_text(text)
    with pytest.raises(SettingsError, match=message):
        read_settings(tmp_path / "study.yml")


def test_windows_line_endings_and_a_byte_order_mark_are_read(tmp_path):
    (tmp_path / "study.yml").write_text(VALID, "utf-8-sig", newline="\r\n")
    assert read_settings(tmp_path / "study.yml").costs.miss == 5


def test_the_study_is_found_from_a_subdirectory(study, tmp_path):
    assert load_study(study.directory / "data") is study
    with pytest.raises(SettingsError, match=r"no study\.yml"):
        load_study(tmp_path)
