"""One module per technique. Each looks at a model and writes numbers to files."""
