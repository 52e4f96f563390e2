import re
import subprocess
import sys
from importlib import metadata

import pytest

import overlap
from conftest import ROOT

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


def test_the_first_example_records_itself_for_the_commands(tmp_path, cli):
    alone = "import sys\nsys.modules.update(pandas=None, scipy=None)\n"
    printed = subprocess.check_output([sys.executable, "-c", alone + EXAMPLES[0]], cwd=tmp_path, text=True)
    count, widest = map(float, re.findall(r"[\d.]+", printed))
    assert count > 10
    assert widest <= 90
    cli("view", tmp_path / "drift.ovl", "-o", tmp_path / "drift.html")
    assert (tmp_path / "drift.html").stat().st_size > 10_000


@pytest.mark.parametrize("number", range(1, len(EXAMPLES)))
def test_the_other_examples_meet_their_own_assertions(number):
    assert "assert" in EXAMPLES[number]
    exec(EXAMPLES[number], {})


def test_the_package_has_the_librarys_version_and_two_dependencies():
    assert metadata.version("overlap") == overlap.__version__
    assert {re.match(r"\w+", need)[0] for need in metadata.requires("overlap")} == {"numpy", "cffi"}
