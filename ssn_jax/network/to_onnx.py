"""A Flax module as an ONNX graph, by way of its traced operations, so that the network is written once.

It knows only the operations that our networks use. General converters know more, but would not give each
dense layer as one eight-bit operation under its own name, which is how the weights can be read back.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import flax.linen as nn
import jax
import numpy as np
import onnx
from flax.traverse_util import flatten_dict, unflatten_dict
from jax.extend.core import Literal
from onnx import helper, numpy_helper

_OPERATIONS = {
    **{name: name.capitalize() for name in ("add", "sub", "mul", "div", "max", "min", "tanh")},
    **{"logistic": "Sigmoid", "softmax": "Softmax", "_take": "Gather", "gelu": "Gelu"},
}
_LEAST_QUANTISED = 50_000  # Smaller kernels stay as they are.
# Without VNNI, a processor's sums of eight-bit products can overflow unless the weights keep to seven bits.
_LARGEST_WEIGHT = 63
_STEP = "/step"


def to_onnx(
    apply: Callable[..., Sequence[jax.Array]],
    params: Mapping[str, Any],
    inputs: Mapping[str, jax.ShapeDtypeStruct],
    *,
    eight_bits: bool,
) -> onnx.ModelProto:
    """The graph of `apply(params, *inputs)`. Each input and result may have symbolic dimensions."""
    weights = flatten_dict(dict(params), sep="/")

    def flat(arrays: Sequence[jax.Array], *given: jax.Array) -> Sequence[jax.Array]:
        with nn.intercept_methods(_as_one_operation):
            return apply(unflatten_dict(dict(zip(weights, arrays, strict=True)), sep="/"), *given)

    traced = jax.make_jaxpr(flat)(list(weights.values()), *inputs.values())
    graph = _Graph(weights, eight_bits)
    results = graph.add_all(traced.jaxpr, [*weights, *inputs])

    def described(name: str, array: Any) -> onnx.ValueInfoProto:
        shape = [size if isinstance(size, int) else str(size) for size in array.shape]
        return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), shape)

    constants = [numpy_helper.from_array(np.asarray(array), name) for name, array in graph.constants.items()]
    ends = [*map(described, inputs, inputs.values())], [*map(described, results, traced.out_avals)]
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(
        helper.make_graph(graph.nodes, "network", *ends, constants), opset_imports=opsets, ir_version=9
    )


def params_of(model: onnx.ModelProto) -> dict[str, Any]:
    """The module's parameters again, as nearly as their eight bits allow."""
    arrays = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer if "/" in one.name}
    weights = {
        name: array * arrays.get(name + _STEP, np.float32(1))
        for name, array in arrays.items()
        if not name.endswith(_STEP)
    }
    return unflatten_dict(weights, sep="/")


def _as_one_operation(method: Callable[..., Any], args: Any, kwargs: Any, context: Any) -> Any:
    """Trace a dense layer or a norm as a named call, whose last arguments are its input and parameters."""
    module = context.module
    if context.method_name != "__call__" or not isinstance(module, nn.Dense | nn.LayerNorm):
        return method(*args, **kwargs)
    own = module.variables["params"]
    names = ("kernel" if isinstance(module, nn.Dense) else "scale", "bias")

    def call(inputs: jax.Array, *_arrays: jax.Array) -> Any:
        return method(inputs)

    call.__name__ = "dense" if isinstance(module, nn.Dense) else f"norm {module.epsilon}"
    return jax.jit(call)(*args, *(own[name] for name in names))


class _Graph:
    def __init__(self, weights: Mapping[str, Any], eight_bits: bool) -> None:
        self.constants, self.eight_bits = dict(weights), eight_bits
        self.nodes: list[onnx.NodeProto] = []

    def add_all(self, jaxpr: Any, inputs: Sequence[str]) -> list[str]:
        names = dict(zip(jaxpr.invars, inputs, strict=True))

        def name_of(value: Any) -> str:
            return (
                self._constant(np.array(value.val, cast(Any, value.aval).dtype))
                if isinstance(value, Literal)
                else names[value]
            )

        for equation in jaxpr.eqns:
            [result] = equation.outvars
            names[result] = self._add(equation, [*map(name_of, equation.invars)], result.aval)
        return [*map(name_of, jaxpr.outvars)]

    def _add(self, equation: Any, inputs: list[str], result: Any) -> str:
        options = equation.params
        name, _, detail = options.get("name", equation.primitive.name).partition(" ")
        kind = helper.np_dtype_to_tensor_dtype(result.dtype)
        match name:
            case _ if name in _OPERATIONS:
                return self._node(_OPERATIONS[name], inputs)
            case "dense":
                return self._dense(*inputs[-3:])
            case "norm":
                return self._node("LayerNormalization", inputs[-3:], epsilon=float(detail))
            case "dot_general" if options["dimension_numbers"][0] == ((result.ndim - 1,), (result.ndim - 2,)):
                return self._node("MatMul", inputs)
            case "transpose":
                return self._node("Transpose", inputs, perm=options["permutation"])
            case "reshape":
                shape = [size if isinstance(size, int) else -1 for size in result.shape]
                return self._node("Reshape", [*inputs, self._constant(np.array(shape, np.int64))])
            case "broadcast_in_dim":  # ONNX's operations stretch an axis of size 1 by themselves.
                axes = np.setdiff1d(np.arange(result.ndim), options["broadcast_dimensions"]).astype(np.int64)
                return self._node("Unsqueeze", [*inputs, self._constant(axes)])
            case "concatenate":
                return self._node("Concat", inputs, axis=options["dimension"])
            case "stack":
                axis = self._constant(np.array([options["axis"]], np.int64))
                return self._node(
                    "Concat", [self._node("Unsqueeze", [one, axis]) for one in inputs], axis=options["axis"]
                )
            case "convert_element_type":
                return self._node("Cast", inputs, to=kind)
            case "argmax":
                return self._node(
                    "Cast", [self._node("ArgMax", inputs, axis=options["axes"][0], keepdims=0)], to=kind
                )
            case _ if "jaxpr" in options:
                return self.add_all(getattr(options["jaxpr"], "jaxpr", options["jaxpr"]), inputs)[0]
        raise NotImplementedError(f"to_onnx has no rule for {equation}")

    def _dense(self, inputs: str, kernel: str, bias: str) -> str:
        weights = np.asarray(self.constants[kernel])
        if not self.eight_bits or weights.size < _LEAST_QUANTISED:
            return self._node("Add", [self._node("MatMul", [inputs, kernel]), bias])
        step = np.maximum(np.abs(weights).max(axis=0), 1e-12) / np.float32(_LARGEST_WEIGHT)
        self.constants |= {kernel: np.round(weights / step).astype(np.int8), kernel + _STEP: step}
        return self._node(
            "DynamicQuantizeMatMul", [inputs, kernel, kernel + _STEP, "", bias], domain="com.microsoft"
        )

    def _constant(self, array: np.ndarray) -> str:
        self.constants[name := f"constant{len(self.constants)}"] = array
        return name

    def _node(self, operation: str, inputs: Sequence[str], **attributes: Any) -> str:
        self.nodes.append(
            helper.make_node(operation, inputs, [name := f"value{len(self.nodes)}"], **attributes)
        )
        return name
