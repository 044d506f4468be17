"""How a build reports its progress."""

from collections.abc import Callable

# Told the name of the source or step at hand, and the fraction of it that is done.
Progress = Callable[[str, float], None]
INDEX_STEP = "index"
