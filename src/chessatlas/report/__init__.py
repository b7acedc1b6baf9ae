"""The site. Reads what the analyses wrote, and never imports Keras."""
