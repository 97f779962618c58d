"""A correct solution that shares no choice with the reference: other signs, ties and solvers."""

import math
from collections import Counter

import numpy as np

from shared.arrays import Matrix, Vector


def count_matrix(documents: list[list[str]], vocabulary: list[str]) -> list[list[int]]:
    return [[tally[term] for term in vocabulary] for tally in map(Counter, documents)]


def tf_idf(counts: Matrix) -> Matrix:
    weighted = np.zeros(counts.shape)
    for j, column in enumerate(counts.T):
        if used_by := sum(count > 0 for count in column):
            weighted[:, j] = column * (math.log(len(column)) - math.log(used_by))
    return weighted


def lsa(A: Matrix, k: int) -> list[Matrix]:
    values, vectors = np.linalg.eig(A.T @ A)
    topics = vectors[:, np.argsort(-values.real)[:k]] * np.resize([-1, 1], k)
    return [A @ topics, topics]


def top_terms(topic: Vector, vocabulary: list[str], top: int) -> Vector:
    return np.array(vocabulary)[np.argsort(topic**2, kind="stable")[::-1][:top]]


def fold_in(rows: Matrix, topics: Matrix) -> list[Vector]:
    return [np.linalg.lstsq(topics, row)[0] for row in rows]


def most_similar(query: Vector, documents: Matrix, top: int) -> list[int]:
    def cosine(i: int) -> float:
        lengths = math.hypot(*query) * math.hypot(*documents[i])
        return np.dot(query, documents[i]) / (lengths + 1e-12)

    return sorted(range(len(documents)), key=cosine)[::-1][:top]
