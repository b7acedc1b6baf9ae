# The site, and the target `zip`.


rule site:
    input:
        SUMMARY,
        results=RESULTS,
    output:
        # The last good site stays readable while the next is built.
        update("site/index.html"),
    log:
        "logs/site/all.log",
    params:
        task=task("report.site:build_site", "site", "mkdocs.yml"),
        settings=SETTINGS,
        networks=NETWORKS,
        files={digest: path.name for digest, path in RUN.files.items()},
        variants=list(VARIANTS) if "sweeps" in SETTINGS["chapters"] else [],
    script:
        CALL


rule zip:
    input:
        site="site/index.html",
    output:
        archive="site.zip",
    log:
        "logs/zip/all.log",
    params:
        task=task("report.archive:write_zip"),
    script:
        CALL
