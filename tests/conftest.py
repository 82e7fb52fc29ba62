from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    path = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the outside test data (../shared/data) is absent")
    return path
