import pytest

from chessatlas import outlines, user_code
from chessatlas.errors import UserError
from chessatlas.imports import libraries, reached_files
from chessatlas.project import PACKAGE, sources

ORDER = ["board", "games", "networks", "models", "opening", "analysis", "studies"]


def reached(paths, lazy=True):
    """The source files that some modules import, directly or not."""
    modules = (".".join(path.relative_to(PACKAGE).with_suffix("").parts) for path in paths)
    return set().union(*(sources(module, lazy) for module in modules))


def libraries_of(files, lazy=True):
    return set().union(*(libraries(path, lazy) for path in files))


def is_for_the_site(path):
    """A chapter's view and its figures lie in its folder, but belong to `report`."""
    is_in_pages = path.parent.name == "pages"
    return is_in_pages or path.stem in ("view", "figures") or path.stem.endswith("_figures")


@pytest.mark.parametrize("package", ORDER)
def test_imports_run_one_way(package):
    own = [path for path in (PACKAGE / package).rglob("*.py") if not is_for_the_site(path)]
    files = [path for path in reached(own, lazy=False) if path.parent != PACKAGE]
    found = {path.relative_to(PACKAGE).parts[0] for path in files}
    assert package in found
    assert found <= {"settings", *ORDER[: ORDER.index(package) + 1]}


def test_who_may_import_the_heavy_libraries():
    assert "keras" in libraries_of(sources("models.jobs"))
    drawing = [*(PACKAGE / "report").rglob("*.py"), *PACKAGE.glob("studies/*/view.py")]
    assert "keras" not in libraries_of(reached(drawing, lazy=False), lazy=False)
    light = sources("pipeline.rules", lazy=False) | sources("studies.sweeps.plan")
    assert not libraries_of(light, lazy=False) & {"keras", "numba", "matplotlib", "scipy"}
    assert "pydantic" not in libraries_of(sources("settings.tree"), lazy=False)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_every_way_to_import_is_followed(tmp_path):
    start = (
        "import pack.plain, os\nfrom pack.sub import passed_on\nfrom . import beside\n"
        "text = 'from pack import quoted'\n"
        "def later():\n    if text:\n        from pack.inside import thing\n"
    )
    others = ["plain", "beside", "inside", "quoted", "sub/origin", "__init__"]
    write(tmp_path / "pack", {f"{name}.py": "" for name in others})
    write(tmp_path / "pack", {"start.py": start, "sub/__init__.py": "from .origin import *"})

    def names(lazy):
        files = reached_files(tmp_path / "pack/start.py", tmp_path, "pack", lazy)
        return {str(path.relative_to(tmp_path / "pack").with_suffix("")) for path in files}

    assert names(lazy=False) == {"start", "plain", "beside", "sub/__init__", "sub/origin"}
    assert names(lazy=True) - names(lazy=False) == {"inside"}


def test_an_outline_is_the_same_from_a_sound_a_torn_and_an_unwritable_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(outlines, "user_cache_path", lambda _: tmp_path / "cache")
    source, outline = b"import a.b\ndef f():\n    from ..c import d\n", outlines.outline.__wrapped__
    parsed = outline(source)
    assert parsed.imports == [(0, "a.b", None, False), (2, "c", "d", True)]
    with monkeypatch.context() as without_parser:
        without_parser.setattr(outlines, "ast", None)
        assert outline(source) == parsed
    (kept,) = tmp_path.rglob("*.json")
    kept.write_text("")
    assert outline(source) == parsed
    monkeypatch.setattr(outlines, "user_cache_path", lambda _: kept)
    assert outline(source) == parsed


def test_each_users_file_gets_the_helpers_beside_it(tmp_path):
    for number in (1, 2):
        own = (
            "from their_helper import NUMBER\ndef late():\n    import kit.tool\n    return NUMBER\n"
        )
        files = {"my.py": own, "their_helper.py": f"NUMBER = {number}", "other.py": ""}
        write(tmp_path / str(number), files | {"kit/__init__.py": "", "kit/tool.py": ""})
    assert [user_code.run_file(tmp_path / n / "my.py")["late"]() for n in "121"] == [1, 2, 1]
    listed = [str(p.relative_to(tmp_path / "1")) for p in user_code.files_of(tmp_path / "1/my.py")]
    assert listed == ["my.py", "kit/__init__.py", "kit/tool.py", "their_helper.py"]
    (tmp_path / "1/their_helper.py").write_text("\nNUMBER = 1 / 0")
    with pytest.raises(UserError, match=r"my.py cannot be .*ZeroDiv.*their_helper.py, line 2"):
        user_code.run_file(tmp_path / "1/my.py")
