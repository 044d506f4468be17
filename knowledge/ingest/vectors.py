"""A low-rank factorisation of the lexicon's links, which scores the links that it lacks."""

import numpy as np

from knowledge.records import Array

DIMENSIONS = 96
_MIN_LINKS = 4
_TOLERANCE = 1e-3


def factorise(words: Array, clues: Array, answers: Array, strengths: Array) -> dict[str, Array]:
    """Give each well-linked family a vector, and set its row in `words`. Row 0 is all zeros.

    The matrix is symmetric, so its eigenvectors say which words are alike and, with the signs
    of the eigenvalues, which go together: nouns resemble nouns, but go with adjectives.
    """
    family = words["family"]
    is_kept = np.bincount(family[clues], minlength=int(family.max()) + 1) >= _MIN_LINKS
    size = int(is_kept.sum()) + 1
    if size <= 4 * DIMENSIONS:
        return {"vectors": np.zeros((1, DIMENSIONS), np.float16), "signs": np.ones(DIMENSIONS)}
    from scipy import sparse
    from scipy.sparse.linalg import eigsh

    words["vector"] = (np.cumsum(is_kept) * is_kept)[family]
    rows, columns = (words["vector"][ends].astype(np.int32) for ends in (clues, answers))
    weights = strengths.astype(np.float32) * ((rows > 0) & (columns > 0))
    matrix = sparse.csr_array((weights, (rows, columns)), shape=(size, size))
    matrix = matrix.maximum(matrix.T).sqrt()
    scale = sparse.diags_array((matrix.sum(axis=1) + 10 * weights.mean()) ** -0.5)
    matrix = (scale @ matrix @ scale).astype(np.float32)

    # Run to convergence: a rougher answer would vary with how the words are numbered.
    start = np.random.default_rng(0).standard_normal(size, np.float32)
    values, basis = eigsh(matrix, DIMENSIONS + 1, ncv=DIMENSIONS * 3 // 2, v0=start, tol=_TOLERANCE)
    # The first component is only how common each word is.
    top = np.argsort(-np.abs(values))[1:]
    vectors = basis[:, top] * np.sqrt(np.abs(values[top]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return {"vectors": vectors.astype(np.float16, order="C"), "signs": np.sign(values[top])}
