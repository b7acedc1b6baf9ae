"""Kept results, with jobs that only write a word. `test_keeping.py` has real ones."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest

from chessatlas.errors import UserError
from chessatlas.outlines import outline
from chessatlas.pipeline import folder, job, kept
from chessatlas.pipeline.delivery import Delivery
from chessatlas.pipeline.receipts import SUMMARY
from chessatlas.pipeline.staleness import outdated

CARD, WEIGHTS, DECODERS = "models/a/card.json", "models/a/weights", "models/a/decoders"
POLICY, VALUE = "models/play/policy", "models/play/value"


class Folder:
    def __init__(self):
        self.worked = []

    def games(self, word):
        def work(root):
            (root / SUMMARY).write_text(json.dumps({"digest": word, "read": len(self.worked)}))

        Delivery("positions/all", word, [], [SUMMARY]).when_whole(work)

    def train(
        self, word, outputs=(CARD, WEIGHTS), inputs=(SUMMARY,), devices=("cpu",), force=False
    ):
        def work(root):
            self.worked.append(word)
            made = json.dumps({"digest": f"{word} {delivery.key}"})
            for output in outputs:
                path = root / output / word / "weights" if output == DECODERS else root / output
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(made)

        delivery = Delivery(f"{Path(outputs[0]).stem}/a", word, list(inputs), list(outputs))
        delivery.once(work, list(devices), force)

    def decoders(self, word):
        self.train(word, [DECODERS], [WEIGHTS])

    def word(self, path=WEIGHTS):
        return json.loads(Path(path).read_text())["digest"].split()[0]


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder.claim(Path())
    (made := Folder()).games("masters")
    return made


def test_nothing_is_trained_twice(out):
    for word in ("one", "two", "one", "one"):
        out.train(word)
        assert out.word() == word
    out.games("masters")
    out.train("one")
    os.remove(WEIGHTS)
    out.train("one")
    assert (out.worked, out.word()) == (["one", "two"], "one")
    out.games("club")
    out.train("one")
    out.train("one", force=True)
    assert out.worked == ["one", "two", "one", "one"]


def test_only_device_auto_takes_what_another_device_trained(out):
    out.train("one", devices=["gpu"])
    out.train("one", devices=["cpu", "gpu"])
    assert len(out.worked) == 1
    out.train("one", devices=["cpu"])
    assert len(out.worked) == 2


def test_a_model_takes_its_decoders_along(out):
    out.train("one")
    out.decoders("old")
    out.decoders("new")
    Path("models/a/notes.txt").write_text("mine")
    assert os.listdir(DECODERS) == ["new"]
    shutil.rmtree("kept")  # Even so.
    out.train("two")
    assert sorted(os.listdir("models/a")) == ["card.json", "notes.txt", "weights"]
    out.train("one")
    out.decoders("new")
    assert (out.worked, os.listdir(DECODERS)) == (["one", "old", "new", "two"], ["new"])


def test_a_job_that_leaves_out_an_output_replaces_nothing(out):
    out.train("one")
    forgetful = Delivery("card/a", "two", [SUMMARY], [CARD, WEIGHTS])
    with pytest.raises(FileNotFoundError, match=r"did not write models/a/card\.json"):
        forgetful.once(lambda root: (root / WEIGHTS).touch(), ["cpu"], False)
    assert (out.word(), outdated(Path(), ["models/a"], "")) == ("one", None)


def test_a_kill_before_any_change_to_the_disk_loses_and_mixes_nothing(out, monkeypatch):
    class Killed(BaseException):
        pass

    def counted(change):
        def run(*arguments, **options):
            steps.append(change)
            if len(steps) > limit:
                raise Killed
            return change(*arguments, **options)

        return run

    out.train("one")
    out.decoders("inner")
    refusals = 0
    for limit in range(1000):
        steps = []
        with monkeypatch.context() as patch, contextlib.suppress(Killed):
            for name in ("rename", "replace", "unlink", "rmdir"):
                patch.setattr(os, name, counted(getattr(os, name)))
            out.train(f"try{limit}")
        try:
            assert outdated(Path(), ["models/a"], "") is None
            assert out.word(CARD) == out.word(WEIGHTS)
            assert out.word() == "one" or not os.path.exists(DECODERS)
        except UserError:
            refusals += 1
        folder.tidy(Path())
        out.train("one")
        out.decoders("inner")
        assert (out.word(CARD), out.word(), os.listdir(DECODERS)) == ("one", "one", ["inner"])
        if len(steps) <= limit:
            break
    assert 0 < refusals < limit
    assert out.worked.count("one") == out.worked.count("inner") == 1
    assert not list(Path().rglob(".unfinished-*"))


def test_results_of_other_games_get_a_warning_and_a_mix_is_refused(out):
    def check():
        return outdated(Path(), [POLICY, VALUE], "the command")

    def chapter(*parts):
        sources = {POLICY: SUMMARY, "data/self_play": POLICY, VALUE: "data/self_play"}
        for output in list(sources)[slice(*parts)]:
            out.train("same", [output], [sources[output]])

    chapter(3)
    assert check() is None
    out.games("club")
    assert "other games or positions than its current ones. `the command`" in check()
    for step in (0, 1):
        chapter(step, step + 1)
        with pytest.raises(UserError, match="do not belong together"):
            check()
    chapter(2, 3)
    assert check() is None


def test_the_store_is_bounded_and_failed_runs_push_out_no_finished_one(out):
    def held():
        return sorted(out.word(path) for path in Path("kept").rglob("weights"))

    for word in "abcd":
        out.train(word)
        kept.prune(Path())
    assert held() == list("bcd")
    for word in "pqrste":
        out.train(word)
    kept.prune(Path())
    assert held() == list("cderst")


def test_a_param_that_the_function_does_not_take_is_an_error(tmp_path):
    function, offered = "games.stages.request:write_request", {"stored": tmp_path / "a", "data": 1}
    job._call(function, {"request": {"b": 1}}, offered)
    assert json.loads((tmp_path / "a").read_text()) == {"b": 1}
    with pytest.raises(TypeError, match="does not take: sede"):
        job._call(function, {"request": {}, "sede": 0}, offered)


def test_comments_docstrings_and_layout_are_no_part_of_the_code():
    def essence(source):
        return outline(source).essence

    plain = essence(b"def f(x):\n    return [x, 0, '#']\n")
    assert plain == essence(b'"""A."""\ndef f(x):  # B\n    "C"\n    return [\n x, 0, "#",]\n')
    for changed in (b"[x, 1, '#']", b"[x, False, '#']", b"[x, 0, '']", b"(x, 0, '#')"):
        assert plain != essence(b"def f(x):\n    return " + changed)
