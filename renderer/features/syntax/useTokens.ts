import { useQuery } from '@tanstack/react-query';
import { useTheme } from '../../state/theme';
import type { Job, Token } from './worker';

/** Only the blocks of lines that are drawn get coloured, so a file's length costs nothing. */
const BLOCK = 100;
const LONGEST_LEAD_IN = 200;
const KEEP_BLOCK_MS = 120_000;

const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

/** Jobs go to the worker one at a time and newest first, so that what was scrolled past delays nothing in view. */
const waiting: { job: () => Job; resolve: (lines: Token[][]) => void }[] = [];
let running: (typeof waiting)[number] | undefined;

function runNext() {
  running = waiting.pop();
  if (running) worker.postMessage(running.job());
}

worker.addEventListener('message', ({ data }: MessageEvent<Token[][]>) => {
  running?.resolve(data);
  runNext();
});

/** A grammar must start outside any string or comment: at the top, or else at a likely top-level statement. */
function leadIn(lines: string[], start: number): number {
  if (start <= LONGEST_LEAD_IN) return 0;
  const above = lines.slice(start - LONGEST_LEAD_IN, start + 1).findLastIndex((line) => /^[a-z]/.test(line));
  return above < 0 ? start : start - LONGEST_LEAD_IN + above;
}

async function colourBlock(job: Omit<Job, 'text'>, lines: string[], start: number): Promise<Token[][]> {
  const from = leadIn(lines, start);
  const tokens = await new Promise<Token[][]>((resolve) => {
    waiting.push({ job: () => ({ ...job, text: lines.slice(from, start + BLOCK).join('') }), resolve });
    if (!running) runNext();
  });
  return tokens.slice(start - from);
}

/** The syntax colours of one line of a version, once the worker has found them. */
export function useTokens(path: string, version: string, lines: string[], line: number): Token[] | undefined {
  const theme = useTheme();
  const start = line - (line % BLOCK);
  const { data: block } = useQuery({
    queryKey: ['syntax', theme, version, path, start, Math.min(lines.length, start + BLOCK)],
    queryFn: () => colourBlock({ path, theme }, lines, start),
    staleTime: Infinity,
    gcTime: KEEP_BLOCK_MS,
    networkMode: 'always',
  });
  return block?.[line - start];
}

/** A syntax theme is made for a plain background, and its paler colours get lost on any other. */
export const readable = (colour: string) => `oklch(from ${colour} var(--syntax-lightness) c h)`;
