# The `sweeps` chapter: the thesis's Tables 1 and 2 and Figures 14 and 15, and code sizes.

from chessatlas.studies.sweeps.plan import variants

SWEEPS = variants(SETTINGS.sweeps, SETTINGS.recipe_of())
VARIANTS = {variant.name: variant for variant in SWEEPS}
if "sweeps" in SETTINGS.chapters:
    RESULTS += ["metrics/sweeps.json"]


rule sweep:
    input:
        SUMMARY,
    output:
        metrics="metrics/sweeps/{variant}.json",
    resources:
        mem_mb=4000,
        runtime=120,
        gpu=RUN.gpus,
    params:
        **RUN.pick("curve_boards"),
        task=trained("studies.sweeps.runs:run_variant"),
        layout=lambda wildcards: VARIANTS[wildcards.variant].layout,
        recipe=lambda wildcards: VARIANTS[wildcards.variant].recipe,
        seeds=[SETTINGS.seed + run for run in range(SETTINGS.sweeps.seeds)],
    script:
        CALL


rule sweep_verdicts:
    input:
        expand("metrics/sweeps/{variant}.json", variant=VARIANTS),
    output:
        metrics="metrics/sweeps.json",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        task=task("studies.sweeps.verdicts:write_sweeps"),
        variants=SWEEPS,
        folder="metrics/sweeps",
    script:
        CALL
