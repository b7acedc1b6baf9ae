"""Evaluating and visualising each model. Every rule writes the numbers that the site shows."""

ANALYSES = ["reconstruction", "error_by_score", "features", "deconvolution", "completion"]
RESULTS += expand("metrics/{analysis}-{model}.json", analysis=ANALYSES, model=MODELS)
RESULTS += expand("features/{model}.csv", model=MODELS)


rule reconstruction:
    input:
        saved=SAVED,
    output:
        metrics="metrics/reconstruction-{model}.json",
    log:
        "logs/reconstruction/{model}.log",
    params:
        task=task("analysis.reconstruction:write_reconstruction"),
        data="data",
        **RUN.pick("evaluation_boards"),
    script:
        CALL


rule error_by_score:
    input:
        saved=SAVED,
    output:
        metrics="metrics/error_by_score-{model}.json",
    log:
        "logs/error_by_score/{model}.log",
    params:
        task=task("analysis.error_by_score:write_error_by_score"),
        data="data",
        **RUN.pick("boards_per_score_bin"),
    script:
        CALL


rule features:
    input:
        saved=SAVED,
    output:
        metrics="metrics/features-{model}.json",
        table="features/{model}.csv",
    log:
        "logs/features/{model}.log",
    params:
        task=task("analysis.features:write_features"),
        data="data",
        **RUN.pick("excerpt_boards", "excerpts"),
    script:
        CALL


rule deconvolution:
    input:
        saved=SAVED,
        decoders="models/{model}/decoders",
    output:
        metrics="metrics/deconvolution-{model}.json",
    log:
        "logs/deconvolution/{model}.log",
    params:
        task=task("analysis.deconvolution:write_deconvolution"),
        layout=layout_of,
        recipe=model_recipe,
        data="data",
    script:
        CALL


rule completion:
    input:
        saved=SAVED,
    output:
        metrics="metrics/completion-{model}.json",
    log:
        "logs/completion/{model}.log",
    params:
        task=task("analysis.completion:write_completion"),
        recipe=model_recipe,
        data="data",
        **RUN.pick("structures"),
    script:
        CALL
