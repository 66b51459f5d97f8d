import { z } from 'zod';
import type { EmbeddingSettings } from '../../../shared/settings';
import { Refusal } from '../../base/refusal';

const reply = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
});

/**
 * Vectors of length 1, from an OpenAI-compatible endpoint. A refusal says what the endpoint did, and quotes neither its
 * answer nor an error's text, since those can hold the key.
 */
export async function embed({ url, model, apiKey }: EmbeddingSettings, texts: string[], signal: AbortSignal) {
  const target = new URL(url);
  target.pathname = target.pathname.replace(/(\/embeddings)?\/*$/, '/embeddings');
  const failed = (what: string) => (): never => {
    throw new Refusal(signal.aborted ? 'did not answer in time' : what);
  };
  const response = await fetch(target, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({ model, input: texts }),
    // Only the address that the user named gets the charts.
    redirect: 'manual',
    signal,
  }).catch(failed('cannot be reached'));
  if (!response.ok) {
    await response.body?.cancel();
    throw new Refusal(`answered with status ${response.status}`);
  }
  const nonsense = failed('did not answer with a vector for each text');
  const data = reply.safeParse(await response.json().catch(nonsense)).data?.data ?? [];
  if (data.length !== texts.length) nonsense();
  return texts.map((_, place) => {
    const values = data.find(({ index }, at) => (index ?? at) === place)?.embedding ?? [];
    const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
    if (length === 0 || !Number.isFinite(length) || values.length !== data[0]?.embedding.length) nonsense();
    return Float32Array.from(values, (value) => value / length);
  });
}
