import path from 'node:path';
import type { Finding } from '../../../shared/reviewer';
import type { FileChange } from '../../../shared/snapshots';
import { contains } from '../../base/paths';
import type { FileTexts } from '../../projects';
import type { PlacedFinding } from '../review';

/** Ties a finding to lines of the diff if it names any. Otherwise it keeps the place that the reviewer gave. */
export async function place(
  texts: FileTexts,
  cwd: string,
  changes: FileChange[],
  finding: Finding,
): Promise<PlacedFinding> {
  const names = spellings(cwd, finding.path);
  const change = names
    .map((name) => changes.find(({ path }) => path === name) ?? changes.find(({ oldPath }) => oldPath === name))
    .find(Boolean);
  if (!change) return { ...finding, path: names[0] ?? '', blob: '', lines: [] };

  const side = change[finding.side] ? finding.side : change.after ? 'after' : 'before';
  const file = side === 'before' ? (change.oldPath ?? change.path) : change.path;
  const blob = change[side]?.blob ?? '';
  // The desk shows no lines of these.
  const shown = change.before?.blob !== change.after?.blob;
  const lines =
    shown && finding.startLine
      ? (await texts.lines(blob, change.path)).slice(finding.startLine - 1, finding.endLine)
      : [];
  if (lines.length === 0) return { ...finding, path: file, blob: '', lines };
  return { ...finding, path: file, side, endLine: finding.startLine + lines.length - 1, blob, lines };
}

/** The reviewer reads by absolute paths, and is used to git's `a/` and `b/`. */
function spellings(cwd: string, given: string): string[] {
  if (!given) return [];
  const whole = path.resolve(cwd, given);
  const name = (contains(cwd, whole) ? path.relative(cwd, whole) : whole).replaceAll(path.sep, '/');
  return [name, given, name.replaceAll('\\', '/').replace(/^[ab]\//, '')];
}
