"""How much each parameter matters, and which way.

Choices multiply a program's cycles, so the model is additive in their logarithm. Least squares keeps one
parameter's effect apart from the others' even where the space leaves combinations out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cyclescout.explorer.results import Row
from cyclescout.explorer.spaces.space import Axis, Value


@dataclass(frozen=True, slots=True)
class ValueEffect:
    value: Value
    row_count: int
    factor: float
    """Its typical cycles over those of the axis's cheapest value, other parameters being equal."""
    quartiles: tuple[float, ...]
    """Of its rows' estimated cycles: the least, the three quartiles and the most."""


@dataclass(frozen=True, slots=True)
class AxisEffect:
    axis: Axis
    importance: float
    """The share of the variance of log cycles that no other axis explains. What the shares leave of 1 is joint."""
    values: tuple[ValueEffect, ...]


def varying_axes(axes: Sequence[Axis], rows: Sequence[Row]) -> list[Axis]:
    """Those on which the rows differ, each with only the choices that occur."""
    narrowed = []
    for axis in axes:
        present = {row.parameters[axis.name] for row in rows}
        if len(present) > 1:
            choices = tuple(choice for choice in axis.choices if choice.value in present)
            narrowed.append(Axis(axis.name, axis.title, axis.description, choices))
    return narrowed


def parameter_effects(axes: Sequence[Axis], rows: Sequence[Row]) -> list[AxisEffect]:
    """Most important first. All rows count by their estimates, so that they are compared on one basis."""
    axes = varying_axes(axes, rows)
    if not axes:
        return []
    cycles = np.array([row.estimated_cycles for row in rows], dtype=np.float64)
    response = np.log(np.maximum(cycles, 1))
    response -= response.mean()
    memberships = [_membership(axis, rows) for axis in axes]
    design = np.hstack(memberships).astype(np.float64)
    design -= design.mean(axis=0)
    owners = np.repeat(np.arange(len(axes)), [len(axis.choices) for axis in axes])
    gram, moments, variation = design.T @ design, design.T @ response, float(response @ response)

    def fit(columns: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
        coefficients = np.linalg.pinv(gram[np.ix_(columns, columns)], rcond=1e-10, hermitian=True) @ moments[columns]
        return coefficients, float(coefficients @ moments[columns])

    coefficients, explained = fit(owners >= 0)
    effects = []
    for number, (axis, membership) in enumerate(zip(axes, memberships, strict=True)):
        own = coefficients[owners == number]
        values = tuple(
            ValueEffect(choice.value, int(members.sum()), float(factor), _quartiles(cycles[members]))
            for choice, members, factor in zip(axis.choices, membership.T, np.exp(own - own.min()), strict=True)
        )
        lost = max(explained - fit(owners != number)[1], 0)
        effects.append(AxisEffect(axis, lost / variation if np.ptp(cycles) else 0.0, values))
    return sorted(effects, key=lambda effect: -effect.importance)


def _membership(axis: Axis, rows: Sequence[Row]) -> NDArray[np.bool_]:
    """A row for each row, and a column for each choice."""
    places = {choice.value: place for place, choice in enumerate(axis.choices)}
    return np.eye(len(places), dtype=np.bool_)[[places[row.parameters[axis.name]] for row in rows]]


def _quartiles(cycles: NDArray[np.float64]) -> tuple[float, ...]:
    return tuple(np.percentile(cycles, (0, 25, 50, 75, 100)).tolist())
