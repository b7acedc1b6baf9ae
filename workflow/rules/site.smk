# The site.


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
        files={digest: path.name for digest, path in RUN.files.items()},
        variants=list(VARIANTS) if "sweeps" in SETTINGS["chapters"] else [],
    script:
        CALL
