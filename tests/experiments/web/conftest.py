"""One server for all of the table's tests."""

import pytest

from solitaire_experiments.web.load import running_server


@pytest.fixture(scope="session")
def url():
    with running_server() as (address, _):
        yield address
