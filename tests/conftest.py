from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from grader.cli import commands

PLAIN_EXERCISE = {
    "title": "Rainfall and yield",
    "story": "{{ person }} measured {{ n }} plots.",
    "data": {
        "n": 10,
        "x": {"name": "rain", "unit": "mm", "range": [5, 45], "decimals": 0},
        "y": {"name": "crop", "unit": "kg", "decimals": 1},
        "beta0": [20, 30],
        "beta1": [0.6, 0.9],
        "sigma": [5, 7],
    },
    "parts": ["b1", "b0", "sigma2", {"ask": "prediction", "at": 30}],
}


@pytest.fixture
def shared():
    return Path(__file__).parents[2] / "shared"


@pytest.fixture
def exercise_file(tmp_path):
    """Writes a plain exercise with some keys replaced. Those in `data` are merged; None removes one."""

    def write(name="plots", data=(), **keys):
        merged = {
            key: value for key, value in (PLAIN_EXERCISE["data"] | dict(data)).items() if value is not None
        }
        path = tmp_path / f"{name}.yaml"
        path.write_text(yaml.safe_dump(PLAIN_EXERCISE | keys | {"data": merged}), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
