# Training, and taking in the networks of others.

RESULTS += expand("metrics/training-{model}.json", model=MODELS)


rule train:
    input:
        SUMMARY,
    output:
        saved=SAVED,
        metrics="metrics/training-{model}.json",
    log:
        "logs/train/{model}.log",
    priority: 2
    threads: model_threads
    resources:
        gpu=RUN.gpus,
    params:
        **RUN.pick("seed", "device", "curve_boards"),
        task=task("models.jobs:train_model"),
        layout=layout_of,
        recipe=model_recipe,
        data="data",
    script:
        CALL


rule train_decoders:
    input:
        saved=SAVED,
    output:
        decoders=directory("models/{model}/decoders"),
    log:
        "logs/train_decoders/{model}.log",
    priority: 1
    threads: model_threads
    resources:
        gpu=RUN.gpus,
    params:
        **RUN.pick("decoder_steps", "seed", "device", "curve_boards"),
        task=task("models.jobs:train_decoders"),
        layout=layout_of,
        recipe=model_recipe,
        data="data",
    script:
        CALL


def users_files(wildcards):
    return files_of(IMPORTED[wildcards.model]) if wildcards.model != "policy" else []


rule import_model:
    input:
        lambda wildcards: [IMPORTED["policy"]["file"]] if wildcards.model == "policy" else [],
    output:
        description=DESCRIBED,
    log:
        "logs/import_model/{model}.log",
    priority: 3  # So that a model that does not fit is refused before any training.
    params:
        task=lambda wildcards: task("models.imported:import_model", *users_files(wildcards)),
        sources=users_files,
        file=lambda wildcards: IMPORTED[wildcards.model]["file"],
        layers=lambda wildcards: IMPORTED[wildcards.model]["layers"],
        encoder=lambda wildcards: IMPORTED[wildcards.model].get("encoder"),
    script:
        CALL
