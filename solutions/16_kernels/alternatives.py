"""A correct solution that shares no choice with the reference: loops, other orders and solvers."""

import math

import numpy as np

from shared.arrays import Matrix, Vector


def expansion_size(d: int, degree: int) -> int:
    of_each_degree = [1] + [0] * degree
    for _ in range(d):
        for k in range(1, degree + 1):
            of_each_degree[k] += of_each_degree[k - 1]
    return sum(of_each_degree)


def quadratic_features(X: Matrix) -> list[list[float]]:
    rows = [[*x, 1.0] for x in X]
    return [
        [x[i] * x[j] * (1 if i == j else -(2**0.5)) for i in range(len(x)) for j in range(i + 1)]
        for x in rows
    ]


def polynomial_kernel(X: Matrix, Z: Matrix, degree: int) -> list[list[float]]:
    return [[math.prod([1 + math.fsum(x * z)] * degree) for z in Z] for x in X]


def gaussian_kernel(X: Matrix, Z: Matrix, sigma: float) -> Matrix:
    X, Z = X / sigma, Z / sigma
    return np.exp(X @ Z.T - np.add.outer((X * X).sum(axis=1), (Z * Z).sum(axis=1)) / 2)


def span_coefficients(X: Matrix, w: Vector) -> list[float]:
    return list(np.linalg.lstsq(X.T, w)[0])


def kernel_ridge(K: Matrix, y: Vector, lam: float) -> Vector:
    values, vectors = np.linalg.eigh(K)
    return vectors @ (y @ vectors / (values + lam))


def kernel_perceptron(K: Matrix, y: Vector, max_epochs: int) -> list[int]:
    errors, scores = [0] * len(y), np.zeros(len(y))
    for i in list(range(len(y))) * max_epochs:
        if np.sign(scores[i]) != y[i]:
            errors[i] += 1
            scores += y[i] * K[:, i]
    return [count * int(label) for count, label in zip(errors, y, strict=True)]
