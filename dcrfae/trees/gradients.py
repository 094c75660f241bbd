"""Joins the kernels to autograd: ∂ log Z is the marginals, and ∂ marginals a covariance."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual

Result = TypeVar("Result")
Covariance = Callable[..., Tensor]  # of the scores, the lengths, the marginals and a direction


def is_recorded(*tensors: Tensor | None) -> bool:
    """Forward mode counts too, so that `Sums` refuses it rather than lose a tangent."""
    return any(
        (tensor.requires_grad and torch.is_grad_enabled())
        or unpack_dual(tensor).tangent is not None
        for tensor in tensors
        if tensor is not None
    )


def constant(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call what runs kernels on detached tensors, outside `torch.func`, whose own have no data."""
    if torch._C._are_functorch_transforms_active():
        result: Result = _Constant.apply(function, *arguments)
        return result
    return function(*arguments)


class _Constant(torch.autograd.Function):
    @staticmethod
    def forward(function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        pass


class Sums(torch.autograd.Function):
    """log Z and the marginals, which a kernel has found already, as functions of the scores."""

    @staticmethod
    def forward(
        scores: Tensor, lengths: Tensor, log_z: Tensor, marginals: Tensor, covariance: Covariance
    ) -> tuple[Tensor, Tensor]:
        return log_z.detach(), marginals.detach()

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: tuple[Tensor, Tensor]) -> None:
        scores, lengths, _, _, ctx.covariance = inputs
        ctx.save_for_backward(scores, lengths, output[1])
        ctx.set_materialize_grads(False)

    @staticmethod
    def backward(ctx: Any, of_log_z: Tensor | None, of_marginals: Tensor | None) -> Any:
        scores, lengths, marginals = ctx.saved_tensors
        gradient = None if of_log_z is None else of_log_z[:, None, None] * marginals
        if of_marginals is not None:
            second = _Covariance.apply(ctx.covariance, scores, lengths, marginals, of_marginals)
            gradient = second if gradient is None else gradient + second
        return gradient, None, None, None, None


class Entropy(torch.autograd.Function):
    """H = log Z − E[score]. In its gradient the marginals cancel, which leaves a covariance."""

    @staticmethod
    def forward(
        scores: Tensor, lengths: Tensor, log_z: Tensor, marginals: Tensor, covariance: Covariance
    ) -> Tensor:
        entropy = log_z - (marginals * scores.nan_to_num(0, 0, 0)).sum((1, 2))
        return entropy.masked_fill_(log_z.isneginf(), 0)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        scores, lengths, _, marginals, ctx.covariance = inputs
        ctx.save_for_backward(scores, lengths, marginals)

    @staticmethod
    def backward(ctx: Any, of_entropy: Tensor) -> Any:
        scores, lengths, marginals = ctx.saved_tensors
        direction = scores.nan_to_num(0, 0, 0) * -of_entropy[:, None, None]
        gradient = _Covariance.apply(ctx.covariance, scores, lengths, marginals, direction)
        return gradient, None, None, None, None


class _Covariance(torch.autograd.Function):
    @staticmethod
    def forward(covariance: Covariance, *tensors: Tensor) -> Tensor:
        return covariance(*(tensor.detach() for tensor in tensors))

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        pass

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        raise NotImplementedError(
            "log Z can be differentiated twice, and marginals, entropy and KL once, but no further"
        )
