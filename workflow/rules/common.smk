# What all rules share.
#
# A rule's `task` names a function, which is given those of the rule's wildcards, inputs, outputs
# and params that it has parameters for. Paths are inside the output folder.

from chessatlas.files import read_json

CALL = "../scripts/call.py"
MODELS = SETTINGS["models"]
SUMMARY = "data/summary.json"

# Small batches gain little from more threads, so two models train side by side.
TRAINING_THREADS = max(1, min(8, (workflow.resource_settings.cores or 2) // 2))

# What the site shows. Each stage and chapter adds its own.
RESULTS = []


wildcard_constraints:
    model=r"[\w-]+",
    file=r"[0-9a-f]+",
    piece=r"\d+",
    batch=r"\d+",


def layout_of(wildcards):
    return MODELS[wildcards.model]["layout"]


def model_recipe(wildcards):
    return recipe_of(SETTINGS, wildcards.model)
