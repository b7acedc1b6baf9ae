# Training.

SAVED = "models/{model}/model.keras"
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
