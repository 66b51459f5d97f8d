import { Tokenizer } from '@huggingface/tokenizers';
import { openSync, readFileSync, readSync } from 'node:fs';
import path from 'node:path';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { Refusal } from '../../../base/refusal';
import { wrongFiles } from './download';
import { MODEL, WIDTH } from './files';
import { MAX_TOKENS, modernBert } from './modern-bert';

/** Gives a text's vector, of length 1. Only its first `MAX_TOKENS` count. */
export type Encoder = (text: string) => Promise<Float32Array>;

/** Reads parts of a safetensors file of bfloat16, so that the table of tokens need not be in memory. */
function openWeights(file: string) {
  const descriptor = openSync(file, 'r');
  const read = (start: number, length: number) => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, start);
    return bytes;
  };
  const headerLength = read(0, 8).readUInt32LE();
  const tensors: Record<string, { shape: number[]; data_offsets: [number, number] }> = JSON.parse(
    read(8, headerLength).toString(),
  );
  return (name: string, row?: number) => {
    const { shape, data_offsets: offsets } = tensors[name]!;
    const [skipped, count] = row === undefined ? [0, (offsets[1] - offsets[0]) / 2] : [row * WIDTH, WIDTH];
    const halves = new Uint16Array(read(8 + headerLength + offsets[0] + skipped * 2, count * 2).buffer);
    // A bfloat16 is the upper half of a float.
    const bits = new Uint32Array(count);
    for (let at = 0; at < count; at++) bits[at] = halves[at]! << 16;
    return { values: new Float32Array(bits.buffer), shape };
  };
}

/** For a process that ends when it is done with the model, since WebAssembly gives no memory back. */
export async function loadEncoder(folder: string): Promise<Encoder> {
  const [wrong] = await wrongFiles(folder);
  if (wrong) {
    const cure = '`turnwise memory model` replaces a damaged download.';
    throw new Refusal(`${path.join(folder, wrong)} is not the file that ${MODEL.repository} has. ${cure}`);
  }
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(path.join(folder, 'tokenizer.json'), 'utf8')), {});
  const weights = openWeights(path.join(folder, 'model.safetensors'));
  env.wasm.numThreads = 1;
  const { model, externalData } = modernBert(weights);
  const session = await InferenceSession.create(model, {
    externalData,
    logSeverityLevel: 3,
    graphOptimizationLevel: 'disabled',
  });
  // The runtime has its own copy by now.
  externalData.length = 0;

  return async (text) => {
    const { ids } = tokenizer.encode(text);
    // The last token marks the end.
    ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const tokens = new Float32Array(ids.length * WIDTH);
    ids.forEach((id, at) => tokens.set(weights('embeddings.tok_embeddings.weight', id).values, at * WIDTH));
    const outputs = await session.run({ tokens: new Tensor(tokens, [ids.length, WIDTH]) });
    return Object.values(outputs)[0]!.data as Float32Array;
  };
}
