"""Real environments are gigabytes, so each test's own is deleted as soon as the test ends."""

import shutil

import pytest


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """The download cache stays the user's own; environments and Pythons do not."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFENV_DATA_DIR", str(folder))
        yield folder
    shutil.rmtree(folder)


@pytest.fixture(autouse=True)
def _tidy(tmp_path):
    yield
    shutil.rmtree(tmp_path)
