// Writes the part of the ONNX format that a graph with weights needs.
import protobuf from 'protobufjs';

const SCHEMA = `syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional int64 version = 2; }
  message Graph { repeated Node nodes = 1; repeated Tensor constants = 5; repeated Value inputs = 11; repeated Value outputs = 12; }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4; repeated Attribute attributes = 5; }
  message Attribute { optional string name = 1; optional int64 int = 3; repeated int64 ints = 8; optional int32 type = 20; }
  message Tensor { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; repeated Entry external = 13; optional int32 location = 14; }
  message Entry { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; }`;

const ELEMENT = { float: 1, int64: 7 };
const EXTERNAL = 1;
const ATTRIBUTE = { int: 2, ints: 7 };

/** Each method gives the name of the value that it adds. */
export class Graph {
  readonly #nodes: object[] = [];
  readonly #constants: object[] = [];
  /** By name, the constants that stay outside the encoded graph, which spares two copies of each. */
  readonly external: { path: string; data: Uint8Array }[] = [];
  #values = 0;

  constant(values: Float32Array | BigInt64Array, shape = [values.length]): string {
    const [name, data] = [`v${this.#values++}`, new Uint8Array(values.buffer, values.byteOffset, values.byteLength)];
    this.#constants.push({ name, shape, data, type: values instanceof Float32Array ? ELEMENT.float : ELEMENT.int64 });
    return name;
  }

  weights(values: Float32Array, shape: number[]): string {
    const name = `v${this.#values++}`;
    this.external.push({ path: name, data: new Uint8Array(values.buffer) });
    this.#constants.push({
      name,
      shape,
      type: ELEMENT.float,
      location: EXTERNAL,
      external: [{ key: 'location', value: name }],
    });
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  op(op: string, inputs: string[], options: Record<string, number | number[]> = {}): string {
    return this.#add(op, inputs, options, 1)[0]!;
  }

  /** Equal parts along the last axis. */
  split(input: string, parts: number): string[] {
    return this.#add('Split', [input], { axis: -1, num_outputs: parts }, parts);
  }

  /** The inputs and the output hold floats. */
  encode(inputs: string[], output: string): Uint8Array {
    const value = (name: string) => ({ name, type: { tensor: { element: ELEMENT.float } } });
    const graph = {
      nodes: this.#nodes,
      constants: this.#constants,
      inputs: inputs.map(value),
      outputs: [value(output)],
    };
    return protobuf
      .parse(SCHEMA)
      .root.lookupType('Model')
      .encode({ irVersion: 9, opsets: [{ version: 20 }], graph })
      .finish();
  }

  #add(op: string, inputs: string[], options: Record<string, number | number[]>, count: number) {
    const outputs = Array.from({ length: count }, () => `v${this.#values++}`);
    const attributes = Object.entries(options).map(([name, value]) =>
      Array.isArray(value) ? { name, ints: value, type: ATTRIBUTE.ints } : { name, int: value, type: ATTRIBUTE.int },
    );
    this.#nodes.push({ op, inputs, outputs, attributes });
    return outputs;
  }
}
