"""BERT and T5 as quantised ONNX graphs, made of onnxruntime's fused operators."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Callable[[str], NDArray[np.float32]]

FUSED = "com.microsoft"
# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights would overflow. With
# it they are no faster, and a vector should not depend on the processor that made it.
WEIGHT_RANGE = 63
TELLING_DEPTH = 0.75  # of a decoder; later layers choose a word, and tell less of the text


class Graph:
    def __init__(self, weights: Weights, config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def product(self, x: str, name: str, *bias: NDArray[np.float32]) -> str:
        matrix = self._weights(f"{name}.weight").T
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / WEIGHT_RANGE
        whole = np.round(matrix / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", x, whole, scale, "", *bias, domain=FUSED)

    def serialised(self, output: str, **ranks: int) -> bytes:
        """`ranks` names the inputs, with the number of dimensions of each."""
        *inputs, result = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * rank)
            for name, rank in (ranks | {output: 3}).items()
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, "model", inputs, [result], self._constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
        return bytes(model.SerializeToString())


class _Bert(Graph):
    def dense(self, x: str, name: str) -> str:
        return self.product(x, name, self._weights(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        gain, bias = self._weights(f"{name}.weight"), self._weights(f"{name}.bias")
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def add_and_norm(self, x: str, residual: str, name: str) -> str:
        added = self.node("Add", self.dense(x, f"{name}.dense"), residual)
        return self.norm(added, f"{name}.LayerNorm")

    def layer(self, x: str, name: str, first_only: bool) -> str:
        parts = [self.dense(x, f"{name}.attention.self.{part}") for part in ("key", "value")]
        if first_only:
            x = self.node("Gather", x, np.array([0], np.int64), axis=1)
        parts.insert(0, self.dense(x, f"{name}.attention.self.query"))
        heads = self._config["num_attention_heads"]
        mixed = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
        x = self.add_and_norm(mixed, x, f"{name}.attention.output")
        wide = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"), domain=FUSED)
        return self.add_and_norm(wide, x, f"{name}.output")


class _T5(Graph):
    def norm(self, x: str, name: str) -> str:
        gain, epsilon = self._weights(f"{name}.weight"), self._config["layer_norm_epsilon"]
        return self.node("SimplifiedLayerNormalization", x, gain, epsilon=epsilon)

    def attend(self, x: str, name: str, *, distances: str = "", to: str = "") -> str:
        """To its own tokens, with a bias for their distances, or `to` the encoder's."""
        own = self.norm(x, f"{name}.layer_norm")
        name += ".EncDecAttention" if to else ".SelfAttention"
        parts = [self.product(own if p == "q" else to or own, f"{name}.{p}") for p in "qkv"]
        options = {"num_heads": self._config["num_heads"], "scale": 1.0, "domain": FUSED}
        mixed = self.node("MultiHeadAttention", *parts, "", "", distances, **options)
        return self.node("Add", x, self.product(mixed, f"{name}.o"))

    def feed_forward(self, x: str, name: str) -> str:
        own, name = self.norm(x, f"{name}.layer_norm"), f"{name}.DenseReluDense"
        gate = self.node("FastGelu", self.product(own, f"{name}.wi_0"), domain=FUSED)
        wide = self.node("Mul", gate, self.product(own, f"{name}.wi_1"))
        # A few tokens have values a thousand times the others', so each gets its own scale.
        size = self.node("ReduceL2", wide, axes=[-1])
        narrow = self.product(self.node("Div", wide, size), f"{name}.wo")
        return self.node("Add", x, self.node("Mul", narrow, size))


def bert(weights: Weights, config: dict[str, Any], first_only: bool) -> bytes:
    """From a text's summed word and position embeddings to its tokens' last states.

    A classifier reads that of the first token only, which spares most of the last layer.
    """
    graph, layers = _Bert(weights, config), config["num_hidden_layers"]
    x = graph.norm("tokens", "embeddings.LayerNorm")
    for number in range(layers):
        x = graph.layer(x, f"encoder.layer.{number}", first_only and number == layers - 1)
    return graph.serialised(x, tokens=3)


def t5(weights: Weights, config: dict[str, Any]) -> bytes:
    """From the embeddings of a prompt and a reply to the log chance of each next token.

    Each row ends with the decoder's state at its most telling depth.
    """
    graph, prompt, reply = _T5(weights, config), "prompt", "reply"
    for layer in (f"encoder.block.{n}.layer" for n in range(config["num_layers"])):
        prompt = graph.attend(prompt, f"{layer}.0", distances="prompt_distances")
        prompt = graph.feed_forward(prompt, f"{layer}.1")
    prompt = graph.norm(prompt, "encoder.final_layer_norm")
    layers = [f"decoder.block.{n}.layer" for n in range(config["num_decoder_layers"])]
    for layer in layers:
        if layer == layers[int(TELLING_DEPTH * len(layers))]:
            state = graph.norm(reply, f"{layer}.0.layer_norm")
        reply = graph.attend(reply, f"{layer}.0", distances="reply_distances")
        reply = graph.feed_forward(graph.attend(reply, f"{layer}.1", to=prompt), f"{layer}.2")
    logits = graph.product(graph.norm(reply, "decoder.final_layer_norm"), "lm_head")
    both = graph.node("Concat", graph.node("LogSoftmax", logits), state, axis=-1)
    return graph.serialised(both, prompt=3, reply=3, prompt_distances=4, reply_distances=4)


def in_floats(quantised: bytes) -> bytes:
    """The same graph for a GPU or a neural engine, whose runtimes lack the quantised product."""
    model, nodes = onnx.load_from_string(quantised), []
    constants = {each.name: each for each in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type != "DynamicQuantizeMatMul":
            nodes.append(node)
            continue
        x, matrix, scale, _, bias = node.input
        whole, scales = (numpy_helper.to_array(constants[name]) for name in (matrix, scale))
        constants[matrix].CopyFrom(numpy_helper.from_array(whole * scales, matrix))
        nodes.append(helper.make_node("MatMul", [x, matrix], [product := f"{matrix} product"]))
        nodes.append(helper.make_node("Add", [product, bias], node.output))
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())
