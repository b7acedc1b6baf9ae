# What all rules share.
#
# A rule's `task` names a function, which is given those of the rule's wildcards, inputs, outputs
# and params that it has parameters for. Paths are inside the output folder.

from chessatlas.files import read_json
from chessatlas.pipeline.settings import autoencoders, files_of, recipe_of

CALL = "../scripts/call.py"
MODELS = autoencoders(SETTINGS)
IMPORTED = {name: model for name, model in SETTINGS["models"].items() if name not in MODELS}
if "play" in SETTINGS["chapters"]:
    IMPORTED["policy"] = {
        "file": "models/play/supervised.keras",
        "layers": ["entry", f"block{SETTINGS['play']['policy']['blocks']}"],
        "encoder": "chessatlas.studies.play.encoding:with_white_to_move",
    }
# The analyses that need no decoder are for all of these.
NETWORKS = [*MODELS, *IMPORTED]
SAVED, DESCRIBED = "models/{model}/model.keras", "models/{model}/network.json"
SUMMARY = "data/summary.json"

# What the site shows. Each stage and chapter adds its own.
RESULTS = []


wildcard_constraints:
    model=r"(?!(completer|play|strength)/)[\w-]+",
    file=r"[0-9a-f]+",
    piece=r"\d+",
    batch=r"\d+",


def saved_network(wildcards):
    return (DESCRIBED if wildcards.model in IMPORTED else SAVED).format(model=wildcards.model)


def control_of(wildcards):
    if wildcards.model in IMPORTED:
        return RUN.pick("seed")
    return RUN.pick("seed") | {"layout": layout_of(wildcards), "recipe": model_recipe(wildcards)}


def layout_of(wildcards):
    return MODELS[wildcards.model]["layout"]


def model_recipe(wildcards):
    return recipe_of(SETTINGS, wildcards.model)


def training_threads(batch):
    """Small batches gain little from more threads, so two such jobs run side by side."""
    cores = workflow.resource_settings.cores or 2
    return max(1, min(8, cores if batch >= 256 else cores // 2))


def model_threads(wildcards):
    return training_threads(model_recipe(wildcards)["batch"])
