"""Italian words and their links: the lexicon, ingest, the pair database and the solver."""

# The cap on each pair's occurrences that the paper found best.
PAPER_THRESHOLD = 13
