"""Signals that are the output of a model: a walk-forward forecast of the target's next row."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictBool, StrictInt

from treecast.contract.base import Id, Input

MAX_INPUTS = 30

Lags = Annotated[StrictInt, Field(ge=0, le=10)]
Seed = Annotated[StrictInt, Field(ge=0, lt=2**32)]


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise ValueError("list each input once")
    return names


def _with_a_term(order: list[int]) -> list[int]:
    if order[0] == order[-1] == 0:
        raise ValueError("the first or the last number must be 1 or more")
    return order


def _differenced_at_most_twice(order: list[int]) -> list[int]:
    if order[1] > 2:
        raise ValueError("the second number, of differences, is 0, 1 or 2")
    return order


def _with_a_shock(order: list[int]) -> list[int]:
    if order[0] == 0:
        raise ValueError("the first number, of past shocks, must be 1 or more")
    return order


class _Scheduled(Input):
    name: Id
    inputs: Annotated[list[Id], AfterValidator(_distinct)] = Field(
        default_factory=list,
        max_length=MAX_INPUTS,
        description="Names of this model's signals from series",
    )
    refit_every: StrictInt | None = Field(
        None,
        ge=1,
        le=10_000,
        description="Rows between fits: by default a year's. Once 1% of the rows so far is more, "
        "fits lie that far apart",
    )
    window: StrictInt = Field(
        2_500, ge=50, le=10_000, description="Most rows that a fit learns from: the latest"
    )


class ArimaSignal(_Scheduled):
    """AR, MA, ARMA or ARIMA, with any inputs as regressors."""

    model: Literal["arima"]
    order: Annotated[
        list[Lags],
        Field(min_length=3, max_length=3),
        AfterValidator(_with_a_term),
        AfterValidator(_differenced_at_most_twice),
    ] = Field([1, 0, 1], description="Autoregressive lags, differences, moving-average lags")


class VarmaSignal(_Scheduled):
    """A vector ARMA of the target and its inputs."""

    model: Literal["varma"]
    order: Annotated[
        list[Lags], Field(min_length=2, max_length=2), AfterValidator(_with_a_term)
    ] = Field([1, 0], description="Autoregressive lags, moving-average lags")


class KalmanSignal(_Scheduled):
    """A regression on the inputs, or on the last return, whose coefficients drift."""

    model: Literal["kalman"]
    drift: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The deviation of a coefficient's step per row, with returns and inputs "
        "scaled to a deviation of 1. By default the likeliest",
    )


class GarchSignal(_Scheduled):
    """The next return's volatility by ARCH, GARCH or GJR-GARCH."""

    model: Literal["garch"]
    inputs: list[Id] = Field(default_factory=list, max_length=0, description="It takes none")
    order: Annotated[
        list[Lags], Field(min_length=2, max_length=2), AfterValidator(_with_a_shock)
    ] = Field([1, 1], description="Lags of the shocks, lags of the variance")
    asymmetric: StrictBool = Field(True, description="A fall may raise volatility more (GJR)")


class NeighborsSignal(_Scheduled):
    """The mean of what followed the past rows that were most like this one."""

    model: Literal["neighbors"]
    dimension: StrictInt = Field(2, ge=1, le=10, description="How many past returns are compared")
    neighbors: StrictInt | None = Field(
        None, ge=1, le=500, description="By default the square root of the rows learnt from"
    )


class NeuralSignal(_Scheduled):
    """A network with one hidden layer, on the inputs or on the last return."""

    model: Literal["neural"]
    hidden: StrictInt = Field(8, ge=1, le=64, description="Units in the hidden layer")
    seed: Seed = 0


ModelSignal = Annotated[
    ArimaSignal | VarmaSignal | KalmanSignal | GarchSignal | NeighborsSignal | NeuralSignal,
    Field(discriminator="model"),
]
