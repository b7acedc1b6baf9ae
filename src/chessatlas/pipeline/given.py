"""Settings as the user gives them: in files, and on the command line."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from chessatlas.errors import UserError
from chessatlas.project import SAMPLE

Settings = dict[str, Any]

GAME_LISTS = ("games", "strength_games")
FILES = ("concepts", "styles")
TEXTS = ("out", "engine", *GAME_LISTS, *FILES)


class _Loader(yaml.CSafeLoader):
    """YAML as people type it: `1e-3` is a number, and `none` is null."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"\d+e-?\d+$"), "0123456789")
_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"[Nn]one$"), "Nn")


def _parse(text: str | bytes, origin: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise UserError(f"{origin} is not valid YAML: {' '.join(str(error).split())}") from None


def read_file(path: Path) -> Settings:
    given = _parse(path.read_bytes(), str(path)) or {}
    if not isinstance(given, dict):
        raise UserError(f"{path} should hold settings, as lines of `key: value`.")
    return given


def read_command_line(arguments: Sequence[str]) -> Settings:
    """Every `key=value` after a `--config`.

    Snakemake's own reading forgets all but the last `--config`, and mangles names such as
    `2024.10` and `Round #3.pgn`.
    """
    given, inside = {}, False
    for argument in arguments:
        if argument.startswith("--config="):
            argument, inside = argument.removeprefix("--config="), True
        key, _, text = argument.partition("=")
        if argument.startswith("-"):
            inside = argument in ("--config", "-C")
        elif inside and key in TEXTS:
            is_list = (
                key in GAME_LISTS and re.fullmatch(r"\[.*\]", text) and not os.path.exists(text)
            )
            given[key] = _parse(text, key) if is_list else text or None
        elif inside:
            given[key] = _parse(text, f"The value of {key}")
    return given


def anchor_paths(given: Settings) -> Settings:
    """Makes the user's paths absolute, since jobs run in the output folder."""
    given, engine = dict(given), given.get("engine")
    for key in GAME_LISTS:
        if isinstance(games := given.get(key), str):
            games = [games] if os.path.exists(games) else games.split(",")
        if games == ["sample"] and not os.path.exists("sample"):
            given[key] = None if key == "games" else [str(SAMPLE)]
        elif isinstance(games, list):
            given[key] = [_absolute(str(place).strip()) for place in games]
    if isinstance(engine, str) and (os.sep in engine or os.path.isfile(engine)):
        given["engine"] = _absolute(engine)
    if isinstance(models := given.get("models"), dict):
        given["models"] = {name: _anchor_model(model) for name, model in models.items()}
    return given | {key: _absolute(given[key]) for key in FILES if isinstance(given.get(key), str)}


def _anchor_model(model: Any) -> Any:
    if not isinstance(model, dict):
        return model
    return model | {
        k: _absolute(model[k]) for k in ("file", "encoder") if isinstance(model.get(k), str)
    }


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
