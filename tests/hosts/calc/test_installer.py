import importlib
import os
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.hosts.calc.office import import_uno, private_environment
from tests.support import require
from xlregress import RegressionError, hosts
from xlregress.hosts.calc import installer


def test_doctor_follows_the_installation(tmp_path, monkeypatch):
    require(import_uno(), "LibreOffice Calc with python3-uno")
    for name, value in private_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    # As in an active virtual environment, whose python3 would mislead LibreOffice's own.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert hosts.uninstall("calc") == ["The Calc extension is not installed."]
    hosts.install("calc")
    assert [finding.ok for finding in hosts.doctor()] == [True, True]
    monkeypatch.setattr(sys, "executable", "/bin/false")
    assert [finding.ok for finding in hosts.doctor()] == [False, False]
    assert hosts.uninstall("calc") == ["Removed the Calc extension."]
    assert "not installed" in hosts.doctor()[-1].text


def test_without_libreoffice_the_message_offers_the_file(monkeypatch):
    monkeypatch.setattr(installer, "_find_unopkg", lambda: None)
    with pytest.raises(RegressionError, match=r"LibreOffice was not found.*--to"):
        hosts.install("calc")


@pytest.fixture
def client(tmp_path, monkeypatch):
    """The extension's end of the pipe, from the built file."""
    hosts.install("calc", to=tmp_path)
    ZipFile(tmp_path / "xlregress.oxt").extractall(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "pythonpath")
    module = importlib.import_module("xlregress_worker")
    yield module
    module.WORKER._stop()
    del sys.modules["xlregress_worker"]


def test_a_failed_job_is_a_message_and_the_worker_goes_on(client):
    with pytest.raises(client.WorkerError, match="xlregress doctor"):
        client.WORKER.run("function", "REGRETIRED")
    assert client.WORKER.run("function", "REGSIGMA", 5.0, 0.6) == ((pytest.approx(4),),)


def test_a_python_that_has_gone_is_named(client, tmp_path):
    worker = client.Worker([str(tmp_path / "gone" / "python")])
    for _ in range(2):
        with pytest.raises(client.WorkerError, match=r"gone.python.*xlregress doctor"):
            worker.run("function", "REGSIGMA", 5.0, 0.6)
