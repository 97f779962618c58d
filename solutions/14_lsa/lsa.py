"""Latent semantic analysis: from words to counts, from counts to topics, and search by topic."""

import numpy as np

from shared.arrays import Matrix, Vector


def count_matrix(documents: list[list[str]], vocabulary: list[str]) -> Matrix:
    """Return how often each document uses each term. Words outside the vocabulary are skipped.

    Args:
        documents: n lists of words. A document may be empty.
        vocabulary: d different terms, in the order of the columns. Words must match exactly.

    Returns:
        Shape (n, d).
    """
    column = {term: j for j, term in enumerate(vocabulary)}
    counts = np.zeros((len(documents), len(vocabulary)))
    for i, document in enumerate(documents):
        for word in document:
            if word in column:
                counts[i, column[word]] += 1
    return counts


def tf_idf(counts: Matrix) -> Matrix:
    """Return each count times ln(n / the number of documents that use its term).

    The column of a term that no document uses is 0.

    Args:
        counts: one document a row, shape (n, d).

    Returns:
        Shape (n, d).
    """
    used_by = np.count_nonzero(counts, axis=0)
    # An unused term's counts are all 0, so any finite weight gives it a column of zeros.
    return counts * np.log(len(counts) / np.maximum(used_by, 1))


def lsa(A: Matrix, k: int) -> tuple[Matrix, Matrix]:
    """Return (documents, topics) from the k largest singular values of A, largest first.

    With A = U diag(s) Vᵀ, documents is U_k diag(s_k) and topics is V_k. A is not centred.

    Args:
        A: one document a row, shape (n, d).
        k: the number of topics, from 1 to the rank of A.

    Returns:
        Shapes (n, k) and (d, k).
    """
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:, :k] * s[:k], Vt[:k].T


def top_terms(topic: Vector, vocabulary: list[str], top: int) -> list[str]:
    """Return the `top` terms whose weights are furthest from 0, furthest first.

    Tied terms may come in any order.

    Args:
        topic: a weight for each term, shape (d,).
        vocabulary: the d terms.
        top: from 1 to d.
    """
    return [vocabulary[j] for j in np.argsort(-np.abs(topic))[:top]]


def fold_in(rows: Matrix, topics: Matrix) -> Matrix:
    """Return the coordinates of new rows along the topics, comparable with `lsa`'s documents.

    Args:
        rows: one new document a row, already weighted as A was, shape (m, d).
        topics: orthonormal columns, shape (d, k).

    Returns:
        Shape (m, k).
    """
    return rows @ topics


def most_similar(query: Vector, documents: Matrix, top: int) -> Vector:
    """Return the indices of the `top` documents of highest cosine with the query, highest first.

    A zero vector has cosine 0 with everything. Tied documents may come in any order.

    Args:
        query: shape (k,).
        documents: one a row, shape (n, k).
        top: from 1 to n.

    Returns:
        Whole numbers, shape (top,).
    """
    # The query's length scales every cosine alike, so the order does not depend on it.
    lengths = np.linalg.norm(documents, axis=1)
    scores = documents @ query / np.where(lengths > 0, lengths, 1)
    return np.argsort(-scores)[:top]
