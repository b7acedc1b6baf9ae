# Predicting the next board.

NEXT_BOARD = dict(SETTINGS["next_board"])
NEXT_BOARD_MODELS = [model for model in NEXT_BOARD.pop("models") if model in MODELS]
RESULTS += expand("metrics/next_board-{model}.json", model=NEXT_BOARD_MODELS)


rule next_board:
    input:
        saved=SAVED,
    output:
        metrics="metrics/next_board-{model}.json",
    log:
        "logs/next_board/{model}.log",
    priority: 2
    threads: training_threads(NEXT_BOARD["batch"])
    resources:
        gpu=RUN.gpus,
    params:
        **NEXT_BOARD,
        **RUN.pick("seed", "device", "curve_boards"),
        task=task("studies.next_board:write_next_board"),
        layout=layout_of,
        recipe=model_recipe,
        data="data",
    script:
        CALL
