"""A correct solution that shares no choice with the reference: loops, eigenvectors, precisions."""

import numpy as np

from shared.arrays import Matrix, Vector


def estimate(X: Matrix) -> list[Matrix]:
    mean = sum(X, np.zeros(X.shape[1])) / len(X)
    return [mean, np.mean([np.outer(x - mean, x - mean) for x in X], axis=0)]


def affine(mean: Vector, cov: Matrix, A: Matrix, b: Vector) -> tuple[Vector, list[list[float]]]:
    return mean @ A + b, [[p @ cov @ q for q in A.T] for p in A.T]


def sample(mean: Vector, cov: Matrix, n: int, rng: np.random.Generator) -> Matrix:
    """Use the symmetric square root, on normals made from uniforms by Box and Muller's method."""
    values, V = np.linalg.eig(cov)
    u, v = rng.random((2, len(mean), n))
    Z = np.sqrt(-2 * np.log1p(-u)) * np.cos(2 * np.pi * v)
    return ((V * np.sqrt(values)) @ np.linalg.inv(V) @ Z).T + mean


def log_density(X: Matrix, mean: Vector, cov: Matrix) -> list[float]:
    values, V = np.linalg.eigh(cov)
    return [
        sum(
            -np.log(2 * np.pi * variance) / 2 - z**2 / (2 * variance)
            for z, variance in zip((x - mean) @ V, values, strict=True)
        )
        for x in X
    ]


def marginal(mean: Vector, cov: Matrix, keep: Vector) -> tuple[Vector, list[list[float]]]:
    return affine(mean, cov, np.eye(len(mean))[:, keep], np.zeros(len(keep)))


def condition(mean: Vector, cov: Matrix, observed: Vector, values: Vector) -> tuple[Vector, Matrix]:
    others = [j for j in range(len(mean)) if j not in observed]
    precision = np.linalg.inv(cov)[others]
    remaining = np.linalg.inv(precision[:, others])
    return mean[others] - remaining @ precision[:, observed] @ (values - mean[observed]), remaining


def isotropic_dependent(d: int) -> list[list[float]]:
    """Take waves of different frequencies in one random angle."""
    m = 2 * d + 1
    return [[2**0.5 * np.cos(2 * np.pi * i * j / m) for j in range(1, d + 1)] for i in range(m)]
