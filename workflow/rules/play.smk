# The `play` chapter: a policy and a value, tree search, a tournament, and DeepChess.

from dataclasses import replace

from chessatlas.pipeline.run import one_line_errors
from chessatlas.settings.play import POLICY
from chessatlas.studies.play import places

PLAY = SETTINGS.play
PLAY_PARAMS = RUN.pick("seed") | {"test_turns": PLAY.test_turns}
SUPERVISED = SAVED.format(model=POLICY)
AFTER_SELF_PLAY = "models/play/after-self-play.keras"
if "play" in SETTINGS.chapters:
    RESULTS += expand(
        "metrics/play-{part}.json",
        part="policy head_start rollout reinforced value deepchess tournament showcase".split(),
    )
    RESULTS += expand("metrics/play-{part}.json", part=["growth", "meaning", "probes"])
    RESULTS += ["data/play/tournament.pgn"]


@one_line_errors()
def encoder_layout(_):
    PLAY.check(SETTINGS)  # A target may be asked for without its chapter.
    return AUTOENCODERS[PLAY.encoder]


PLAY_SHAPE = {"layout": encoder_layout, "value_width": PLAY.value.width}


def with_engine(function):
    """The engine counts by its content, and not by how the settings name it."""

    def kept(wildcards):
        from chessatlas.games.scoring.engine import find_engine

        program = find_engine(SETTINGS.engine)
        return trained(function, program.resolve()) if program else trained(function)

    return kept


rule detours:
    input:
        SUMMARY,
    output:
        detours="data/play/detours-{share}.npz",
    resources:
        mem_mb=3000,
        runtime=240,
    params:
        **RUN.pick("seed"),
        task=with_engine("studies.play.detours:write_detours"),
        engine=lambda wildcards, output: SETTINGS.engine,
        settings=PLAY.detours,
    script:
        CALL


rule policy:
    input:
        SUMMARY,
        detours=expand(
            "data/play/detours-{share}.npz",
            share=range(PLAY.detours.jobs if PLAY.detours.positions else 0),
        ),
    output:
        **{key: path.format(model=POLICY) for key, path in FOLDER.items()},
        saved=SUPERVISED,
        snapshots=directory("models/play/snapshots"),
        metrics="metrics/play-policy.json",
    priority: 2
    threads: training_threads(PLAY.policy.batch)
    resources:
        # The examples are in memory together, and few collections have over 15 million.
        mem_mb=3000 + min(PLAY.policy.steps * PLAY.policy.batch, 15_000_000) // 800,
        runtime=240,
        gpu=RUN.gpus,
    params:
        **PLAY_PARAMS,
        **PLAY_SHAPE,
        task=trained("studies.play.training.jobs:write_policy"),
        policy=PLAY.policy,
    script:
        CALL


rule head_start:
    input:
        SUMMARY,
        saved=SAVED.format(model=PLAY.encoder),
    output:
        metrics="metrics/play-head_start.json",
    resources:
        mem_mb=4000,
        runtime=60,
        gpu=RUN.gpus,
    params:
        **PLAY_PARAMS,
        **PLAY_SHAPE,
        task=trained("studies.play.training.jobs:write_head_start"),
        policy=replace(PLAY.policy, steps=PLAY.comparison_steps),
    script:
        CALL


rule rollout_policy:
    input:
        SUMMARY,
    output:
        rollout=places.ROLLOUT,
        metrics="metrics/play-rollout.json",
    resources:
        mem_mb=3000,
        runtime=15,
    params:
        **PLAY_PARAMS,
        task=trained("studies.play.training.rollout_training:write_rollout_policy"),
        rollout_steps=PLAY.rollout_steps,
    script:
        CALL


rule reinforce:
    input:
        SUMMARY,
        supervised=SUPERVISED,
    output:
        reinforced=AFTER_SELF_PLAY,
        self_play="data/play/self_play.npz",
        metrics="metrics/play-reinforced.json",
    priority: 2
    resources:
        mem_mb=4000,
        runtime=120,
        gpu=RUN.gpus,
    params:
        **PLAY_PARAMS,
        task=trained("studies.play.training.reinforcement:write_reinforced"),
        reinforcement=PLAY.reinforcement,
        half=PLAY.policy.half,
    script:
        CALL


rule value:
    input:
        SUMMARY,
        supervised=SUPERVISED,
        reinforced=AFTER_SELF_PLAY,
        self_play="data/play/self_play.npz",
    output:
        card=places.PLAYERS["reinforced"],
        graph="models/play/reinforced/network.onnx",
        saved="models/play/reinforced/model.keras",
        metrics="metrics/play-value.json",
    priority: 2
    resources:
        mem_mb=6000,
        runtime=60,
        gpu=RUN.gpus,
    params:
        **PLAY_PARAMS,
        task=trained("studies.play.training.value:write_value"),
        value=PLAY.value,
    script:
        CALL


rule deepchess:
    input:
        SUMMARY,
        saved=SAVED.format(model=PLAY.encoder),
        supervised=places.PLAYERS["supervised"],
    output:
        deepchess="models/play/deepchess.keras",
        metrics="metrics/play-deepchess.json",
    resources:
        mem_mb=4000,
        runtime=60,
        gpu=RUN.gpus,
    params:
        **PLAY_PARAMS,
        task=trained("studies.play.training.deepchess:write_deepchess"),
        deepchess_steps=PLAY.deepchess_steps,
    script:
        CALL


rule tournament:
    input:
        SUMMARY,
        **places.PLAYERS,
        rollout=places.ROLLOUT,
    output:
        games="data/play/games-{share}.json",
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        **RUN.pick("seed"),
        task=with_engine("studies.play.tournament:write_games"),
        engine=lambda wildcards, output: SETTINGS.engine,
        tournament=PLAY.tournament,
        search=PLAY.search,
        searched_policy=PLAY.searched_policy,
    script:
        CALL


rule standings:
    input:
        shares=expand("data/play/games-{share}.json", share=range(PLAY.tournament.jobs)),
    output:
        pgn="data/play/tournament.pgn",
        metrics="metrics/play-tournament.json",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        task=task("studies.play.standings:write_standings"),
        engine_elo=PLAY.tournament.stockfish_elo,
    script:
        CALL


rule showcase:
    input:
        SUMMARY,
        supervised=places.PLAYERS["supervised"],
        searched=places.PLAYERS[PLAY.searched_policy],
        rollout=places.ROLLOUT,
    output:
        metrics="metrics/play-showcase.json",
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        task=task("studies.play.showcase:write_showcase"),
        search=PLAY.search,
    script:
        CALL


rule growth:
    input:
        SUMMARY,
        card=places.PLAYERS["supervised"],
        snapshots="models/play/snapshots",
        training="metrics/play-policy.json",
    output:
        metrics="metrics/play-growth.json",
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        **RUN.pick("seed"),
        task=task("studies.play.growth:write_growth"),
        positions=PLAY.growth_positions,
    script:
        CALL


# The autoencoders' own measures, for "Playing or copying".
use rule meaning as policy_meaning with:
    input:
        saved=places.PLAYERS["supervised"],
        concepts=CONCEPTS,
        glossary=GLOSSARY,
    output:
        metrics="metrics/play-meaning.json",
        table="data/play/features.csv",


use rule probes as policy_probes with:
    input:
        saved=places.PLAYERS["supervised"],
        concepts=CONCEPTS,
        glossary=GLOSSARY,
    output:
        metrics="metrics/play-probes.json",
