"""Machine operations on 64-bit words, and on `Rows`: sixteen words as one vector.

`Rows` takes `+ - * & | ^ ~ << >>`, word by word; `>>` brings in zeros. LLVM maps each to the
widest instructions that the processor has. Bit x of a word is the cell in column x.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 16
Rows: TypeAlias = Any  # exists only in compiled code
Words: TypeAlias = NDArray[np.int64]

# numba reads a small integer from an array as just that, and mixing it with a word can give a float.
widened: Any = np.int64
_intrinsic: Any = intrinsic  # numba's annotations do not suit one that returns a signature
_WORD, _LANE = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)


def zeroed_words(count: int) -> Words:
    """Return zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + 8, np.int64)
    start = -spare.__array_interface__["data"][0] % 64 // 8
    return spare[start : start + count]


class _RowsType(types.Type):  # type: ignore[misc, unused-ignore]
    """numba's type for `Rows`."""


_ROWS = _RowsType("Rows")
register_model(_RowsType)(lambda manager, rows: models.PrimitiveModel(manager, rows, _VECTOR))


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that compiled code can call from one that emits instructions."""

    def define(emit: Callable[..., Any]) -> Any:
        """Tell numba the types of an operation, and how to emit it."""
        type_callable(emit)(lambda _: lambda a, b=None, c=None: result(*parameters))
        lower_builtin(emit, *parameters)(lambda _, builder, __, values: emit(builder, *values))
        return emit

    return define


def _shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    """Emit a choice of lanes from two vectors."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_LANE, LANES), list(lanes)))


def _splat(builder: Any, word: Any) -> Any:
    """Emit a vector with one word in every lane."""
    one = builder.insert_element(_VECTOR(ir.Undefined), word, _LANE(0))
    return _shuffle(builder, one, one, [0] * LANES)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Emit a call of one of LLVM's intrinsics."""
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """Emit the address of the vector that starts at an index of an array."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _define_operator(function: Any, instruction: str, operand: Any) -> None:
    """Make a Python operator on `Rows` one instruction."""

    def result_type(left: Any, right: Any) -> Any:
        """Return the type of the result, or None if the operator is not for these types."""
        return _ROWS if left == _ROWS and isinstance(right, operand) else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit the instructions."""
        left, right = values
        if signature.args[1] != _ROWS:
            right = _splat(builder, context.cast(builder, right, signature.args[1], types.int64))
        return getattr(builder, instruction)(left, right)

    type_callable(function)(lambda _: result_type)
    lower_builtin(function, _RowsType, operand)(emit)


_define_operator(operator.and_, "and_", _RowsType)
_define_operator(operator.and_, "and_", types.Integer)
_define_operator(operator.or_, "or_", _RowsType)
_define_operator(operator.xor, "xor", _RowsType)
_define_operator(operator.xor, "xor", types.Integer)
_define_operator(operator.add, "add", _RowsType)
_define_operator(operator.sub, "sub", _RowsType)
_define_operator(operator.mul, "mul", _RowsType)
_define_operator(operator.lshift, "shl", types.Integer)
_define_operator(operator.rshift, "lshr", types.Integer)
type_callable(operator.invert)(lambda _: lambda rows: _ROWS if rows == _ROWS else None)
lower_builtin(operator.invert, _RowsType)(lambda _, builder, __, values: builder.not_(values[0]))


@_intrinsic
def load(_: Any, words: Any, index: Any) -> Any:
    """Return the sixteen words from `index` on, counted as if the array were flat."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit the instructions."""
        return builder.load(_address(context, builder, words, *values), align=8, typ=_VECTOR)

    return _ROWS(words, types.int64), emit


@_intrinsic
def store(_: Any, words: Any, index: Any, rows: Any) -> Any:
    """Write sixteen words from `index` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit the instructions."""
        builder.store(values[2], _address(context, builder, words, *values[:2]), align=8)

    return types.void(words, types.int64, _ROWS), emit


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask memory for the element at an index, which will be needed soon."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit the instructions."""
        address = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        _call(builder, "prefetch.p0", ir.VoidType(), address, _LANE(0), _LANE(3), _LANE(1))

    return types.void(array, types.int64), emit


@_intrinsic(prefer_literal=True)
def slide(_: Any, first: Any, second: Any, start: Any) -> Any:
    """Return sixteen rows from `start` on, of `first` and then `second`. Tuples slide member by member."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit the instructions."""
        lanes = range(start.literal_value, start.literal_value + LANES)
        if first == _ROWS:
            return _shuffle(builder, values[0], values[1], lanes)
        pairs = zip(*(cgutils.unpack_tuple(builder, value) for value in values[:2]), strict=True)
        return context.make_tuple(builder, first, [_shuffle(builder, a, b, lanes) for a, b in pairs])

    return first(first, second, start), emit


@_operation(types.int64, _ROWS, types.int64)
def row(builder: Any, rows: Any, index: Any) -> Any:
    """Return one of the rows."""
    return builder.extract_element(rows, index)


@_operation(types.int64, _ROWS)
def merged(builder: Any, rows: Any) -> Any:
    """Return the `|` of all the rows."""
    return _call(builder, f"vector.reduce.or.v{LANES}i64", _WORD, rows)


@_operation(types.int64, _ROWS)
def summed(builder: Any, rows: Any) -> Any:
    """Return the sum of all the rows."""
    return _call(builder, f"vector.reduce.add.v{LANES}i64", _WORD, rows)


@_operation(_ROWS, _ROWS)
def row_counts(builder: Any, rows: Any) -> Any:
    """Return the number of bits set in each row."""
    return _call(builder, f"ctpop.v{LANES}i64", _VECTOR, rows)


@_operation(types.int64, types.int64)
def bit_count(builder: Any, word: Any) -> Any:
    """Return the number of bits set in a word."""
    return builder.ctpop(word)


@_operation(types.int64, types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """Return the position of the lowest bit set, or 64 if there is none."""
    return builder.cttz(word, cgutils.false_bit)


@_operation(types.int64, types.int64)
def bit_length(builder: Any, word: Any) -> Any:
    """Return one more than the position of the highest bit set."""
    return builder.sub(_WORD(64), builder.ctlz(word, cgutils.false_bit))
