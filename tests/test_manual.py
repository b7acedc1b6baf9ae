"""The manual's worked example as it is printed, but small, and with `pupil` if Maia is missing."""

import os
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

from helpers import ROOT, chessatlas

HAS_MAIA = Path(os.environ.get("CHESSATLAS_NETWORKS", ""), "maia-1900.pb.gz").exists()


def test_from_a_run_to_a_figure_of_why(tmp_path, monkeypatch):
    text = (ROOT / "docs/networks.md").read_text()
    text = text if HAS_MAIA else text.replace("maia-1900", "pupil")
    run, explain = map(shlex.split, re.search(r"```sh\n(.*?)\n```", text, re.S)[1].splitlines())
    assert (run[0], explain[0]) == ("./run", ".venv/bin/chessatlas")
    layers = f"dictionary_layers={{{'maia-1900' if HAS_MAIA else 'pupil'}: [block2, block5]}}"
    small = "preset=smoke", "dictionary={features: 48}", layers
    for words in (["run", *run[1:], *small], explain[1:]):
        result = chessatlas(*words, cwd=tmp_path)
        assert result.returncode == 0, result.stderr

    monkeypatch.chdir(tmp_path)
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.S)), names := {})
    figure = "".join(ElementTree.parse("why.svg").getroot().itertext())
    assert f"Black to move: {names['why'].san}" in figure
    assert f"{names['first'].layer}, feature {names['first'].feature}" in figure
