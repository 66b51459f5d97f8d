import { z } from 'zod';
import type { Conflict, Resolution, Resolutions } from '../../../shared/snapshots';
import { listSome, shortened } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import { jsonInProse } from '../reviewer';
import { takesSideOnly } from './prompt';

const MAX_QUOTED = 1000;
const MARKER = /^(<{7,}|={7,}|>{7,}|\|{7,})(\s|$)/;

const entry = z.object({
  /** Also reads "2" and "Conflict 2". */
  conflict: z.preprocess((value) => Number(/\d+/.exec(String(value))?.[0]), z.int()),
  take: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['current', 'restored', '']))
    .nullish(),
  text: z.string().nullish(),
});
const answer = z.object({ resolutions: z.array(entry) });

/** An agent's reply as a resolution for each of the conflicts, which it knows by their numbers from 1. */
export function readAnswer(reply: string, conflicts: Conflict[], agentName: string): Resolutions {
  const unusable = (why: string) =>
    new Refusal(
      `The answer of ${agentName} is unusable: ${why}. Nothing was changed. It said: ${shortened(reply.trim(), MAX_QUOTED)}`,
    );
  // The agent may quote an example beside its real answer, or correct itself.
  const entries = jsonInProse(reply, ['resolutions'], answer, unusable)
    .map(({ value }) => value.resolutions)
    .toSorted((a, b) => a.length - b.length)
    .at(-1);
  if (!entries) throw unusable('it holds no list of resolutions');
  const stray = entries.find(({ conflict }) => !conflicts[conflict - 1]);
  if (stray) throw unusable(`there is no conflict ${stray.conflict}`);

  const resolutions: Resolutions = {};
  const missed: string[] = [];
  for (const [index, conflict] of conflicts.entries()) {
    const place = conflict.kind === 'lines' ? `${conflict.path}:${conflict.line}` : conflict.path;
    const given = entries.filter((one) => one.conflict === index + 1).flatMap(choicesIn);
    const [resolution] = given;
    if (new Set(given.map((one) => JSON.stringify(one))).size > 1) throw unusable(`it settles ${place} in two ways`);
    const fault = typeof resolution === 'object' && faultOf(resolution.text, conflict);
    if (fault) throw unusable(`its text for ${place} ${fault}`);
    if (resolution) resolutions[conflict.id] = resolution;
    else missed.push(place);
  }
  if (missed.length > 0) throw unusable(`it does not settle ${listSome(missed, 5)}`);
  return resolutions;
}

/** Beside a side, an empty text is only an unused key. */
function choicesIn({ take, text }: z.infer<typeof entry>): Resolution[] {
  if (take) return text ? [take, { text }] : [take];
  return typeof text === 'string' ? [{ text }] : [];
}

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean);

function faultOf(text: string, conflict: Conflict): string | null {
  if (conflict.kind === 'file' || takesSideOnly(conflict)) return 'stands where only a side can be taken';
  const written = linesOf(text);
  const sides = [conflict.current, conflict.restored].map(linesOf);
  // A side may hold such a line itself, as under a heading.
  if (written.some((line) => MARKER.test(line) && !sides.some((side) => side.includes(line))))
    return 'holds conflict markers';

  const [above, below] = [linesOf(conflict.above), linesOf(conflict.below)];
  const repeats = (context: string[], edgeOf: (lines: string[]) => string[]) => {
    const has = (lines: string[]) => edgeOf(lines).join('\n') === context.join('\n');
    // One line, or closing brackets alone, can be the same by chance.
    return context.length > 1 && context.some((line) => /\p{L}/u.test(line)) && has(written) && !sides.some(has);
  };
  const doubled =
    repeats(above, (lines) => lines.slice(0, above.length)) || repeats(below, (lines) => lines.slice(-below.length));
  return doubled ? 'repeats the lines around it' : null;
}
