"""What tests share: the way to skip, the reference data, and reading result tables."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def require(available, reason):
    """Skip where an outside tool or data set is absent. CI must have them all."""
    if available:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI may not skip: {reason}")
    pytest.skip(reason)


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    require(path.exists(), f"the reference data ../shared/data/{name} is not here")
    return path
