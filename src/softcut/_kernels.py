"""How hot loops are compiled, and how a long one hears Ctrl-C."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
# A kernel calls an intrinsic without its first argument, which the type of `intrinsic` keeps.
_intrinsic: Callable[[Any], Callable[[], None]] = intrinsic


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Numba's `njit`, cached on disk. With no writable folder, each process compiles afresh."""

    def compile_lazily(function: Function) -> Function:
        compiled: Any = njit(**options)(function)
        with contextlib.suppress(RuntimeError):
            compiled.enable_caching()
        return compiled

    return compile_lazily


@_intrinsic
def check_signals(_: Any) -> Any:
    """In a kernel, lets Python handle a pending signal, so that Ctrl-C raises KeyboardInterrupt.

    It takes the interpreter's lock, so call it between pieces of work of a millisecond or more.
    Call it also before returning several arrays: Numba turns a signal that is pending then into a
    SystemError.
    """

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        python = context.get_python_api(builder)
        check = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
        )
        lock = python.gil_ensure()
        raised = cgutils.is_not_null(builder, builder.call(check, []))
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, raised):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), emit


@kernel(inline="always")
def check_signals_at(step: int, cost: int) -> None:
    """`check_signals` for a loop whose steps each touch about `cost` cells, however few."""
    if (step + 1) % (1 + 2**16 // max(cost, 1)) == 0:
        check_signals()
