from chessatlas.pipeline.run import Run, task
from chessatlas.pipeline.settings import recipe_of

RUN = Run(workflow.config_settings.configfiles, workflow.config_settings.config)
SETTINGS = RUN.settings


workdir: str(RUN.out)


include: "workflow/rules/common.smk"
include: "workflow/rules/games.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/meaning.smk"
include: "workflow/rules/next_board.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/strength.smk"
include: "workflow/rules/play.smk"
include: "workflow/rules/site.smk"


rule all:
    default_target: True
    input:
        "site/index.html",


onstart:
    RUN.start(logger)


onerror:
    RUN.fail()
