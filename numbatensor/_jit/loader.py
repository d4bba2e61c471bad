"""Find a kernel's machine code: in the package, in the cache, or else by compiling it.

Each step imports only what it needs, since LLVM takes 0.1 s to import and Numba several times
that. Callers hold `guard`.
"""

from .._scalar.op import OPS
from . import frozen, journal, levels, precompiled
from .kernel import Kernel

loaded: dict[Kernel, int] = {}


def address(kernel: Kernel) -> int:
    """The address of a kernel's code in this process."""
    if kernel not in loaded:
        loaded[kernel] = _load(kernel)
    return loaded[kernel]


def _load(kernel: Kernel) -> int:
    if frozen.IS_FROZEN:
        return frozen.address(kernel.symbol)
    if found := precompiled.address(kernel.symbol):
        journal.note(kernel.symbol, "cached")
        return found
    from . import engine

    if levels.ahead():
        _load_own_ops_of_chain(kernel)
    return engine.load(_object_code(kernel), kernel.symbol)


def _load_own_ops_of_chain(kernel: Kernel) -> None:
    """On other shapes a frozen chain runs op by op, and only its script can compile a user's op."""
    chain = OPS.get(str(kernel.constants[0])) if kernel.constants else None
    for op, (result, inputs), _ in chain.graph.nodes if chain and chain.graph else ():
        if not op.built_in:
            names = [of._name for of in (result, *inputs)]
            address(kernel._replace(constants=(op.name, *names)))


def _object_code(kernel: Kernel) -> bytes:
    from . import cache, notice

    symbol = kernel.symbol
    if not kernel.cacheable:
        with notice.compiling(symbol):
            return _compile(kernel)[levels.own()]
    if not (code := precompiled.object_code(symbol) or _cached(kernel)):
        with notice.compiling(symbol), cache.claimed(symbol):
            if not (code := _cached(kernel)):  # another process may have compiled it meanwhile
                codes = _compile(kernel)
                for form, each in codes.items():
                    cache.keep(symbol, each, form)
                return codes[levels.own()]
    journal.note(symbol, "cached")
    return code


def _also_wanted(kernel: Kernel) -> list[str]:
    """The forms that `freeze` needs of its script, since no other process can compile them."""
    return [] if kernel.is_built_in else levels.ahead()


def _cached(kernel: Kernel) -> bytes | None:
    from . import cache

    if not cache.has(kernel.symbol, _also_wanted(kernel)):
        return None
    return next(filter(None, (cache.read(kernel.symbol, each) for each in levels.cached())), None)


def _compile(kernel: Kernel) -> dict[str, bytes]:
    from .compiler import compile_kernel

    return compile_kernel(kernel, [*_also_wanted(kernel), levels.own()])
