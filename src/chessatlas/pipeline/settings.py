"""The settings of a run: the defaults, then presets, then what the user gave, checked."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf, prod
from typing import Any

import jsonschema

from chessatlas.board.planes import from_fens
from chessatlas.errors import UserError
from chessatlas.models.layout import Layout
from chessatlas.pipeline.given import FILES, Settings, read_file
from chessatlas.project import PROJECT

TAKEN_NAMES = ("completer", "play", "policy", "strength")
WORD_LISTS = ("preset", "chapters", "speeds")


def merge(base: Settings, changes: Settings) -> Settings:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def resolve(given: Settings) -> Settings:
    """All settings, from those that the user gave."""
    settings = read_file(PROJECT / "config" / "defaults.yaml")
    for name in _words(given.get("preset")):
        if (preset := PROJECT / "config" / "presets" / f"{name}.yaml").is_file():
            settings = merge(settings, read_file(preset))
    # A heading with nothing under it changes nothing.
    given = {
        k: v for k, v in given.items() if v is not None or not isinstance(settings.get(k), dict)
    }
    settings = merge(settings, given)
    settings |= {key: _words(settings[key]) for key in WORD_LISTS}
    _check_against_schema(settings)
    for group in ("models", "structures"):
        settings[group] = {
            name: value for name, value in settings[group].items() if value is not None
        }
    _check_meaning(settings, given)
    return settings


def _words(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else re.findall(r"[^,\s]+", str(value))


def _check_against_schema(settings: Settings) -> None:
    schema = read_file(PROJECT / "workflow" / "schemas" / "config.schema.yaml")
    for error in jsonschema.Draft202012Validator(schema).iter_errors(settings):
        path = [str(part) for part in error.absolute_path if not isinstance(part, int)]
        if error.validator == "additionalProperties" and isinstance(error.schema, dict):
            known = error.schema["properties"]
            key = next(str(key) for key in dict(error.instance) if key not in known)
            raise UserError(f"Unknown setting `{'.'.join([*path, key])}`.{suggest(key, known)}")
        raise UserError(f"Bad value for `{'.'.join(path)}`: {error.message}.")


def suggest(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean `{near}`?" for near in difflib.get_close_matches(word, known, 1))


def _check_meaning(settings: Settings, given: Settings) -> None:
    trained = autoencoders(settings)
    if not settings["models"]:
        raise UserError("Bad value for `models`: there must be at least one.")
    for group in ("next_board", "strength"):
        for name in set(given.get(group, {}).get("models", [])) - set(trained):
            raise UserError(f"Bad value for `{group}.models`: there is no autoencoder {name}.")
    if "play" in settings["chapters"] and (name := settings["play"]["encoder"]) not in trained:
        raise UserError(f"Bad value for `play.encoder`: there is no autoencoder {name}.")
    if (name := given.get("map", {}).get("model")) and name not in settings["models"]:
        raise UserError(f"Bad value for `map.model`: there is no model {name}.")
    for key in FILES:
        if settings[key] and not os.path.isfile(settings[key]):
            raise UserError(f"Bad value for `{key}`: there is no file {settings[key]}.")
    for name in set(TAKEN_NAMES) & set(settings["models"]):
        raise UserError(f"Bad value for `models`: the name {name} is taken.")
    for name, model in settings["models"].items():
        with _blaming(f"models.{name}"):
            _check_model(model)
    sweeps = settings["sweeps"]
    layers = sweeps["layout"].rpartition("|")[0]
    layouts = [(f"models.{name}.layout", m["layout"]) for name, m in trained.items()]
    layouts += [(f"sweeps.{key}", sweeps[key]) for key in ("layout", "code_layout")]
    layouts += [("sweeps.layouts", layout) for layout in sweeps["layouts"]]
    layouts += [("sweeps.activations", f"{layers}|{pair}") for pair in sweeps["activations"]]
    for key, layout in layouts:
        with _blaming(key):
            Layout.parse(layout)
    for name, fen in settings["structures"].items():
        with _blaming(f"structures.{name}"):
            from_fens([fen])


def _check_model(model: Settings) -> None:
    if "file" not in model:
        if "layout" not in model or {"layers", "encoder"} & set(model):
            raise UserError("give it a `layout` to train, or a `file` and its `layers` to look at.")
        return
    if "layout" in model:
        raise UserError("that name has a `layout`, so it cannot have a `file`. Choose another.")
    if not model["file"].lower().endswith((".keras", ".onnx")) or "layers" not in model:
        raise UserError("it needs a `file` that ends in .keras or .onnx, and a list of `layers`.")
    if "encoder" in model and not re.fullmatch(r".*\.py:\w+", model["encoder"]):
        raise UserError("its `encoder` should name a file and a function, as in my.py:encode.")
    for path in (path for path in files_of(model) if not os.path.isfile(path)):
        raise UserError(f"there is no file {path}.")


def files_of(model: Settings) -> list[str]:
    """Those that a model of the user's is made from."""
    return list(filter(None, [model["file"], model.get("encoder", "").rpartition(":")[0]]))


def model_to_compare(settings: Settings, wanted: str | None) -> str:
    """By default the one with the shortest code, which is the quickest to search."""
    names = [*settings["models"], *["policy"] * ("play" in settings["chapters"])]
    if wanted and wanted not in names:
        raise UserError(f"There is no model {wanted!r}, only {', '.join(names)}.")
    sizes = {
        n: prod(Layout.parse(m["layout"]).shapes[-1]) for n, m in autoencoders(settings).items()
    }
    return wanted or min(names, key=lambda name: sizes.get(name, inf))


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"Bad value for `{key}`: {error}") from None


def autoencoders(settings: Settings) -> Settings:
    """The models that the run trains itself."""
    return {name: model for name, model in settings["models"].items() if "layout" in model}


def recipe_of(settings: Settings, model: str | None = None, **changes: Any) -> Settings:
    """The recipe that trains a model, or the run's own recipe."""
    own = settings["models"][model] if model else {}
    name: str = own.get("recipe") or settings["recipe"]
    return {"name": name, **settings[name], **own.get(name, {}), **changes}
