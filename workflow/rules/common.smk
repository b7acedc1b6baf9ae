# What all rules share.
#
# A rule's `task` names a function, which is given those of the rule's wildcards, inputs, outputs
# and params that it has parameters for. Paths are inside the output folder.

from chessatlas.files import read_json

CALL = "../scripts/call.py"
MODELS = SETTINGS["models"]
SUMMARY = "data/summary.json"

# What the site shows. Each stage and chapter adds its own.
RESULTS = []


wildcard_constraints:
    model=r"(?!(completer|play|strength)/)[\w-]+",
    file=r"[0-9a-f]+",
    piece=r"\d+",
    batch=r"\d+",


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
