"""A correct solution that shares no choice with the reference: copies changed in place, lists,
other norms and another way to shuffle."""

import math
from collections.abc import Callable

import numpy as np

from shared.arrays import Matrix, Vector


def numerical_gradient(f: Callable[[Vector], float], w: Vector, h: float = 1e-6) -> list[float]:
    point, slopes = w.copy(), []
    for j in range(len(w)):
        point[j] += h
        above = f(point)
        point[j] -= 2 * h
        slopes.append(0.5 * (above - f(point)) / h)
        point[j] += h
    return slopes


def gradient_descent(
    grad: Callable[[Vector], Vector], w0: Vector, rate: float, steps: int
) -> list[Vector]:
    w, path = w0.copy(), []
    for _ in range(steps + 1):
        path.append(w.copy())
        w -= rate * grad(w)
    return path


def normalized_descent(
    grad: Callable[[Vector], Vector], w0: Vector, step_size: float, steps: int
) -> list[Vector]:
    def direction(w: Vector) -> Vector:
        return grad(w) * (1 / (math.hypot(*grad(w)) or 1))

    return gradient_descent(direction, w0, step_size, steps)


def descend_until(
    grad: Callable[[Vector], Vector], w0: Vector, rate: float, tol: float, max_steps: int
) -> list[list[float] | np.int64]:
    w, steps = w0.copy(), 0
    while sum(grad(w) ** 2) >= tol**2 and steps < max_steps:
        w -= rate * grad(w)
        steps += 1
    return [w.tolist(), np.int64(steps)]


def sgd(
    grad_at: Callable[[Vector, int], Vector],
    w0: Vector,
    n: int,
    rate: float,
    epochs: int,
    rng: np.random.Generator,
) -> Matrix:
    path = np.tile(w0, (epochs + 1, 1))
    for epoch, order in enumerate(np.argsort(rng.random((epochs, n))).tolist(), start=1):
        path[epoch] = path[epoch - 1]
        while order:
            path[epoch] -= rate * grad_at(path[epoch], order.pop())
    return path
