// The model's network, as a graph for ONNX Runtime. Its publisher's files hold only the weights.
import { WIDTH } from './files';
import { Graph } from './onnx';

const [LAYERS, HEADS] = [12, 12];
const HEAD_WIDTH = WIDTH / HEADS;
/** Most layers attend to this many tokens on each side. Within it all layers see all tokens, so none needs a mask. */
export const MAX_TOKENS = 64;
/** Every third layer is global, and turns its positions at another rate. */
const rotaryBaseOf = (layer: number) => (layer % 3 === 0 ? 80_000 : 10_000);

export type Weights = (name: string) => { values: Float32Array; shape: number[] };

/** From `tokens`, the embedding of each token of one text, to the vector of its first token. */
export function modernBert(weights: Weights) {
  const graph = new Graph();
  const weight = (name: string) => {
    const { values, shape } = weights(`${name}.weight`);
    return graph.weights(values, shape);
  };
  const norm = (x: string, name: string) => graph.op('LayerNormalization', [x, weight(name)]);
  const linear = (x: string, name: string) => graph.op('Gemm', [x, weight(name)], { transB: 1 });
  const byHead = (x: string) =>
    graph.op('Transpose', [graph.op('Reshape', [x, graph.integers(-1, HEADS, HEAD_WIDTH)])], { perm: [1, 0, 2] });
  const length = graph.op('Shape', ['tokens'], { end: 1 });

  function rotated(x: string, base: number) {
    const half = HEAD_WIDTH / 2;
    const angleAt = (at: number) => Math.floor(at / half) / base ** ((at % half) / half);
    const [cos, sin] = [Math.cos, Math.sin].map((of) => {
      const table = Float32Array.from({ length: MAX_TOKENS * half }, (_, at) => of(angleAt(at)));
      return graph.op('Slice', [graph.constant(table, [MAX_TOKENS, half]), graph.integers(0), length]);
    });
    const [first, second] = graph.split(x, 2);
    const times = (a?: string, b?: string) => graph.op('Mul', [a!, b!]);
    const halves = [
      graph.op('Sub', [times(first, cos), times(second, sin)]),
      graph.op('Add', [times(second, cos), times(first, sin)]),
    ];
    return graph.op('Concat', halves, { axis: -1 });
  }

  function attention(x: string, name: string, base: number) {
    const [query, key, value] = graph.split(linear(x, `${name}.Wqkv`), 3).map(byHead) as [string, string, string];
    const keys = graph.op('Transpose', [rotated(key, base)], { perm: [0, 2, 1] });
    const scale = graph.constant(Float32Array.of(HEAD_WIDTH ** -0.5));
    const shares = graph.op('Softmax', [graph.op('Mul', [graph.op('MatMul', [rotated(query, base), keys]), scale])]);
    const mixed = graph.op('Transpose', [graph.op('MatMul', [shares, value])], { perm: [1, 0, 2] });
    return linear(graph.op('Reshape', [mixed, graph.integers(-1, WIDTH)]), `${name}.Wo`);
  }

  function feedForward(x: string, name: string) {
    const [input, gate] = graph.split(linear(x, `${name}.Wi`), 2) as [string, string];
    return linear(graph.op('Mul', [graph.op('Gelu', [input]), gate]), `${name}.Wo`);
  }

  let x = norm('tokens', 'embeddings.norm');
  for (let layer = 0; layer < LAYERS; layer++) {
    const name = `layers.${layer}`;
    const normed = layer === 0 ? x : norm(x, `${name}.attn_norm`);
    x = graph.op('Add', [x, attention(normed, `${name}.attn`, rotaryBaseOf(layer))]);
    x = graph.op('Add', [x, feedForward(norm(x, `${name}.mlp_norm`), `${name}.mlp`)]);
  }
  const first = graph.op('Slice', [x, graph.integers(0), graph.integers(1)]);
  const vector = graph.op('LpNormalization', [norm(first, 'final_norm')]);
  return { model: graph.encode(['tokens'], vector), externalData: graph.external };
}
