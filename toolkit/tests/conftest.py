import shutil

import pytest
from books import analyse, edit, loans, start, taiwan_with
from hypothesis import settings
from rendering import render, serving

from credit_study.intake.book import load_book
from credit_study.report.pages import add_pages
from credit_study.study.config_file import load_config

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def taiwan_folder(tmp_path_factory):
    folder = taiwan_with(tmp_path_factory.mktemp("taiwan"))
    analyse(folder)
    return folder


@pytest.fixture(scope="session")
def taiwan(taiwan_folder):
    return analyse(taiwan_folder)


@pytest.fixture(scope="session")
def taiwan_book(taiwan_folder):
    return load_book(load_config(taiwan_folder)).book


@pytest.fixture(scope="session")
def lender(tmp_path_factory):
    """The folder of a private study on a made-up book, analysed. Tests must not change it."""
    folder = tmp_path_factory.mktemp("lender")
    start(folder, loans(10_000), rule="arrears >= 2")
    edit(folder, experiments=[{"id": "E01"}])
    analyse(folder)
    return folder


@pytest.fixture(scope="session")
def project(tmp_path_factory, taiwan_folder):
    """The Taiwan example, rendered with the template's pages. Tests must not change it."""
    directory = shutil.copytree(taiwan_folder, tmp_path_factory.mktemp("render") / "study")
    add_pages(directory)
    assert " fits" not in render(directory)
    return directory


@pytest.fixture(scope="session")
def site(project):
    with serving(project) as address:
        yield address
