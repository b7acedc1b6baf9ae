import json

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_friedman1
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import StackingRegressor
from sklearn.utils.estimator_checks import check_estimator

from chessatlas.errors import UserError
from chessatlas.studies.stacking import learners, stored
from chessatlas.studies.stacking.comparison import compare
from chessatlas.studies.stacking.estimator import EvolvedStack
from chessatlas.studies.stacking.evolution import Breeder, Ensemble, evolve
from chessatlas.studies.stacking.folds import Scale, fitted, rmse, split
from chessatlas.studies.stacking.sheet import Sheet
from chessatlas.studies.stacking.stored import predict_from, store
from helpers import chessatlas, error_line

X, Y = make_friedman1(150, noise=0.5, random_state=0)


def quick(**options):
    return EvolvedStack(
        **{"grid": "quick", "population": 6, "generations": 3, "n_jobs": 1} | options
    )


def test_the_papers_grid_is_whole_and_every_kind_learns():
    assert len(learners.PAPER) == 1 + 9 + 24 + 6 + 16 + 48
    features, target = Scale.of(X)(X), Scale.of(Y)(Y)
    for name in learners.GRIDS["compact"][1:]:
        learner = fitted(name, features[:110], target[:110], 0)
        assert rmse(learner.predict(features[110:]), target[110:]) < 0.9 * target[110:].std(), name


def test_neighbours_are_weighted_by_a_power_of_their_distance():
    learner = fitted(
        "10 neighbours, α 10, Manhattan", np.array([[0.0, 0], [2, 1]]), np.array([0.0, 1]), 0
    )
    assert learner.predict([[1, 0], [2, 1]]) == pytest.approx([2**-10 / (1 + 2**-10), 1])


def test_stacking_from_cached_predictions_equals_scikit_learns():
    features, target = Scale.of(X)(X), Scale.of(Y)(Y)
    neighbours = learners.LEARNERS["50 neighbours, α 20, Manhattan"](*X.shape)
    members = [("a", neighbours), ("b", PLSRegression(3, scale=False)), ("c", DummyRegressor())]
    theirs = StackingRegressor(
        members, learners.LEARNERS["ridge"](), cv=split(np.arange(150), 4, 0)
    )
    expected = Scale.of(Y).undo(theirs.fit(features, target).predict(features))
    np.testing.assert_allclose(quick(generations=0).fit(X, Y).predict(X), expected, atol=1e-6)


def test_the_search_finds_a_planted_ensemble_and_never_loses_its_best():
    planted, asked = Ensemble("f", 6, frozenset("bdf")), []

    def errors(ensembles):
        asked.extend(ensembles)
        return [
            1 + len(e.members ^ planted.members) + (e.second != "f") + (e.folds != 6)
            for e in ensembles
        ]

    first, breeder = (
        Ensemble("a", 4, frozenset("ace")),
        Breeder("abcdefgh", 4, np.random.default_rng(0)),
    )
    winner, history = evolve(first, errors, breeder, population=16, generations=60)
    assert (winner, asked[0], history[0]["best"]) == (planted, first, 1 / 9)
    assert (np.diff([generation["best"] for generation in history]) >= 0).all()
    assert len(set(asked)) == len(asked)
    assert {len(ensemble.members) for ensemble in asked} == {1, 2, 3, 4}


def test_crossover_deals_out_the_parents_bits():
    mother, father = Ensemble("a", 2, frozenset("abcde")), Ensemble("b", 3, frozenset("efghi"))
    one, other = Breeder("abcdefghij", None, np.random.default_rng(0)).cross(mother, father)
    assert (one.second, one.folds, other.second, other.folds) == ("a", 2, "b", 3)
    assert (one.members | other.members, one.members & other.members) == (set("abcdefghi"), {"e"})
    assert one.members not in (mother.members, father.members)


def test_groups_do_not_leak():
    rng, groups = np.random.default_rng(0), np.arange(120) // 4
    features, target = (
        rng.normal(size=(30, 5))[groups] + rng.normal(0, 0.01, (120, 5)),
        rng.normal(size=30)[groups],
    )
    by_row, by_group = (
        compare(quick(), features, target, g, 3, "") for g in (np.arange(120), groups)
    )
    assert rmse(by_row["evolved"], target) < 0.5 * target.std()
    assert rmse(by_group["evolved"], target) > 0.9 * target.std()


def test_it_passes_scikit_learns_checks():
    results = check_estimator(
        quick(population=2, generations=0), on_fail=None, on_skip=None, legacy=False
    )
    assert {result["status"] for result in results} == {"passed"}


def test_a_stored_ensemble_predicts_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "user_cache_path", lambda _: tmp_path)
    holed = np.where(np.random.default_rng(0).random(X.shape) < 0.02, np.nan, X)
    evolved = quick(most_features=6).fit(holed, Y)
    store(evolved, holed, Y, tmp_path / "kept.npz")
    np.testing.assert_allclose(predict_from(tmp_path / "kept.npz", holed), evolved.predict(holed))
    store(other := quick(most_features=3).fit(X, -Y), X, -Y, tmp_path / "kept.npz")
    np.testing.assert_allclose(predict_from(tmp_path / "kept.npz", X), other.predict(X))
    monkeypatch.setattr(stored.Stack, "fit", None)  # The second use fits nothing.
    np.testing.assert_allclose(predict_from(tmp_path / "kept.npz", X), other.predict(X))


def numbers(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    sheet = Sheet.read(tmp_path / "t.csv", "y")
    return sheet.numbers(sheet.headings).tolist()


@pytest.mark.parametrize(
    "content",
    [
        "é,y\n1200.5,-2\n0.25,3\n",
        "\ufeffé,y\r\n1200.5,-2\r\n\r\n0.25,3\r\n,\r\n",
        "sep=;\nMy table;;\n\né;Y ;\n1.200,5;−2;\n25%;3;\n".encode("utf-16"),
        'é\ty\n"1,200.5"\t(2)\n2.5E-01\t3'.encode("cp1252"),
        "é,y,\n1200.5,-2\n0.25,3\nTotal:,1\n",
        ',é,y\n1,"1 200,5",-2\n2,"0,25",3\n',
    ],
)
def test_tables_read_the_same_however_they_were_saved(content, tmp_path):
    assert numbers(tmp_path, content) == [[1200.5, -2], [0.25, 3]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x;y\n1,200;3\n", "line 2: '1,200' in column 'x' may have a decimal comma"),
        ("x,y\n1,2\nten,3\n", "line 3: 'ten' in column 'x' is not a number"),
        ("x,y\n1,5,2\n", "line 2: there are more cells than headings"),
        ("x,y,X\n1,2,3\n", "two columns are called 'x'"),
        ("x,yy\n1,2\n", "no column 'y'.*'yy'"),
        ("", "no column 'y'"),
    ],
)
def test_a_doubtful_table_is_refused(content, words, tmp_path):
    with pytest.raises(UserError, match=words):
        numbers(tmp_path, content)


def test_the_command(tmp_path):
    rows = [
        f"P{n // 2},note,{y}," + ",".join(map(str, x))
        for n, (x, y) in enumerate(zip(X, Y, strict=True))
    ]
    (tmp_path / "t.csv").write_text("\n".join(["who,note,y," + ",".join("abcdefghij"), *rows]))
    command = "stack", tmp_path / "t.csv", "--target", "y", "--group", "who", "--grid", "quick"
    assert "--ignore" in error_line(chessatlas(*command))
    errors = json.loads(
        chessatlas(*command, "--ignore", "note,j", "--generations", "5", "--json").stdout
    )
    assert errors["mean"] == pytest.approx(Y.std(), rel=0.03)
    assert errors["evolved"] < errors["hand_tuned"] < 0.7 * errors["mean"]
