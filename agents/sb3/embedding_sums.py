"""Torch's `embedding_bag`, with a backward pass for the CPU that need not sort the rows."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from solitaire_env.compiler import Array, jit
from solitaire_env.compiler.simd import add_row

_LANES = 16


def sum_rows(table: Tensor, rows: Tensor, starts: Tensor | None = None) -> Tensor:
    """The sum of a table's `rows` from each start to the next, or else along a matrix of them."""
    if starts is None:
        starts = torch.arange(0, rows.numel(), rows.shape[1], dtype=rows.dtype, device=rows.device)
    if not torch.is_grad_enabled():
        table = table.detach()  # Or torch prepares for a backward pass all the same.
    elif table.is_cpu and table.dtype == torch.float32 and table.shape[1] % _LANES == 0:
        return _SumRows.apply(table, rows.flatten(), starts)  # type: ignore[no-any-return,no-untyped-call]
    return embedding_bag(rows.flatten(), table, starts, mode="sum")


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor, starts: Tensor) -> Tensor:
        context.inputs = table.shape, rows.numpy(), starts.numpy()
        return embedding_bag(rows, table.detach(), starts, mode="sum")  # It checks the rows.

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        shape, rows, starts = context.inputs
        spread = gradients[0].new_zeros(shape)
        _spread(gradients[0].contiguous().numpy(), rows, starts, spread.numpy())
        return spread, None, None


@jit
def _spread(gradients: Array, rows: Array, starts: Array, table: Array) -> None:
    """Add each sum's gradient to every row that went into it."""
    for bag in range(len(starts)):
        end = starts[bag + 1] if bag + 1 < len(starts) else len(rows)
        for lane in range(0, table.shape[1], _LANES):
            gradient = gradients[bag, lane:]
            for row in rows[starts[bag] : end]:
                add_row(table[np.uint32(row), lane:], gradient, 1.0, _LANES)
