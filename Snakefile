from chessatlas.pipeline.run import Run, task

GIVEN = workflow.config_settings
RUN = Run(GIVEN.configfiles, GIVEN.config, is_job=workflow.remote_exec)
SETTINGS = RUN.settings


workdir: str(RUN.out)


include: "workflow/rules/common.smk"
include: "workflow/rules/games.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/meaning.smk"
include: "workflow/rules/explore.smk"
include: "workflow/rules/next_board.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/strength.smk"
include: "workflow/rules/play.smk"
include: "workflow/rules/site.smk"
include: "workflow/rules/print.smk"


rule all:
    default_target: True
    input:
        "site/index.html",
        ["print/atlas.pdf"] * ("print" in SETTINGS["chapters"]),


onstart:
    RUN.start(logger)
