"""Data for the pages' JavaScript. It goes in scripts, since `fetch` does not work from disk."""

import json
from typing import Any

import numpy as np

from chessatlas.report.boards import heat_colours

FEATURE_KEYS = ("concept", "rule", "threshold", "low", "high")


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def scripts(context: dict[str, Any]) -> dict[str, str]:
    points = [
        [
            *point["place"],
            point["structure"],
            point["phase"],
            point["board"],
            context["game"](point),
        ]
        for point in context["map"]["points"]
    ]
    data = {"map": {"names": context["map"]["names"], "points": points}}
    for model, steps in context["steps"].items():
        layers = [
            {key: layer[key] for key in ("name", "path", "window")}
            | {"features": [{key: f[key] for key in FEATURE_KEYS} for f in layer["features"]]}
            for layer in context["features"][model]["layers"]
        ]
        data[f"model-{model}"] = {
            "steps": steps,
            "layers": layers,
            "heat": heat_colours(np.arange(64)).tolist(),
        }
    return {
        name: f"(window.atlasData ??= {{}})[{_json(name)}] = {_json(value)};\n"
        for name, value in data.items()
    }
