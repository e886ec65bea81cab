import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "dcli", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("dcli")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests themselves run side by side.


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
