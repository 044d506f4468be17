"""Five clues in, the word out: the paper's rule, the fitted ranking, and their explanations."""

from knowledge.solver.results import Candidate, Link, Method, Solution
from knowledge.solver.solver import Solver

__all__ = ["Candidate", "Link", "Method", "Solution", "Solver"]
