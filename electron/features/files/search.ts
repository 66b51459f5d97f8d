import { createInterface } from 'node:readline';
import { MAX_MATCHES, type Match } from '../../../shared/files';
import type { UserGit } from '../../git';

const SHOWN_LENGTH = 200;
const BEFORE_MATCH = 30;

export async function searchFiles(git: UserGit, text: string, signal?: AbortSignal): Promise<Match[]> {
  const anyCase = text === text.toLowerCase();
  const options = [
    '-z',
    '-n',
    '-I',
    '--fixed-strings',
    '--untracked',
    '--no-color',
    '--no-column',
    '--no-recurse-submodules',
  ];
  const { child, ended, cancel } = git.start(['grep', ...options, ...(anyCase ? ['-i'] : []), '-e', text], { signal });
  child.stdin.end();
  const matches: Match[] = [];
  for await (const record of createInterface({ input: child.stdout, crlfDelay: Infinity })) {
    const [path, line, found] = record.split('\0');
    if (found === undefined) continue;
    const whole = found.trim();
    const start = Math.max(0, (anyCase ? whole.toLowerCase() : whole).indexOf(text) - BEFORE_MATCH);
    const shown = `${start > 0 ? '…' : ''}${whole.slice(start, start + SHOWN_LENGTH)}`;
    if (matches.push({ path: path!, line: Number(line), text: shown }) === MAX_MATCHES) break;
  }
  if (matches.length === MAX_MATCHES) cancel();
  const { code, failure } = await ended;
  if (matches.length < MAX_MATCHES && code !== 0 && code !== 1) throw failure();
  return matches;
}
