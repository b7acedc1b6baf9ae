# The `print` chapter: feature cards as PDF, and the board figures as PNG and PDF.


rule cards:
    input:
        features="metrics/features-{model}.json",
        meaning="metrics/meaning-{model}.json",
        deconvolution=lambda w: [f"metrics/deconvolution-{w.model}.json"] * (w.model in MODELS),
    output:
        booklet="print/models/{model}.pdf",
    log:
        "logs/cards/{model}.log",
    params:
        task=task("report.printing:write_cards"),
    script:
        CALL


rule print_atlas:
    input:
        booklets=expand("print/models/{model}.pdf", model=NETWORKS),
        site="site/index.html",
    output:
        atlas="print/atlas.pdf",
        folder=directory("print/boards"),
    log:
        "logs/print_atlas/all.log",
    params:
        task=task("report.printing:write_print"),
    script:
        CALL
