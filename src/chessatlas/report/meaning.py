"""What the pages about meaning need beyond the metrics files as they are."""

import re
import unicodedata
from typing import Any

NAMING_F1 = 0.5  # The front page names a motif only if its label held up on test games.


def slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", plain.replace("'", "")).strip("-")


def concepts(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each concept with its entries, one per colour. Gives every entry its `index` and `page`."""
    found: dict[str, dict[str, Any]] = {}
    for index, entry in enumerate(entries):
        page = slug(entry["concept"])
        if not page or any(other["page"] == page for other in found.values()):
            page = f"{page}_{index}"
        concept = found.setdefault(entry["concept"], entry | {"page": page, "entries": []})
        entry |= {"index": index, "page": concept["page"]}
        concept["entries"].append(entry)
    return list(found.values())


def layers(features: dict[str, Any], meaning: dict[str, Any]) -> list[dict[str, Any]]:
    """Every layer of every model. Gives every feature its label and its rule."""
    found = []
    for model, described in features.items():
        for depth, layer in enumerate(described["layers"], 1):
            read = meaning[model][layer["name"]]
            for index, feature in enumerate(layer["features"]):
                feature |= read["features"][index] | {"index": index}
            layer |= {key: read[key] for key in ("trained", "untrained", "detectors")}
            layer |= {"model": model, "depth": depth, "title": f"{model}, layer {depth}"}
            is_plain = re.fullmatch(r"(?!index|readme)[a-z0-9_]{1,60}", layer["name"])
            layer["page"] = layer["name"] if is_plain else f"layer-{depth}"
            layer["path"] = f"models/{model}/{layer['page']}"
            found.append(layer)
    return found


def finest_motifs(every_layer: list[dict[str, Any]], count: int) -> list[tuple[Any, Any]]:
    """Layers and features: the motifs that match a concept best, with no concept twice."""
    motifs = [(layer, f) for layer in every_layer for f in layer["features"] if f["motif"]]
    motifs = [(layer, f | {"named": (f["concept_f1"] or 0) >= NAMING_F1}) for layer, f in motifs]
    motifs.sort(key=lambda m: -m[1]["rule_f1"] - (2 * m[1]["concept_f1"] if m[1]["named"] else 0))
    chosen: dict[str, tuple[Any, Any]] = {}
    for layer, feature in motifs:
        key = feature["concept"].partition(" (")[0] if feature["named"] else feature["rule"]
        chosen.setdefault(key, (layer, feature))
    return list(chosen.values())[:count]
