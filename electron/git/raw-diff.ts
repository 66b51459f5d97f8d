// Reads the output of `git diff-tree -r -z`, split at its NULs.
import type { FileChange, FileVersion } from '../../shared/snapshots';
import { toText, type BytePath } from '../base/byte-paths';

/** How one path differs between two trees. */
export interface Edit {
  path: BytePath;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** Reads the head of a record: ":100644 100644 <blob> <blob> M". */
function parseHead(head: string) {
  const [oldMode, newMode, oldBlob = '', newBlob = '', status = ''] = head.slice(1).split(' ');
  const version = (blob: string, mode = '000000') => (mode === '000000' ? null : { blob, mode });
  return { before: version(oldBlob, oldMode), after: version(newBlob, newMode), renamed: status.startsWith('R') };
}

/** Of `--no-renames`. */
export function parseEdits(fields: BytePath[]): Edit[] {
  const edits: Edit[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const { before, after } = parseHead(fields[index]!);
    edits.push({ path: fields[index + 1]!, before, after });
  }
  return edits;
}

/** Of `-M --raw`. With `--numstat`, the line counts follow all the records, in the same order. */
export function parseChanges(fields: BytePath[], most = Infinity): FileChange[] {
  const changes: FileChange[] = [];
  let next = 0;
  while (fields[next]?.startsWith(':')) {
    if (changes.length === most) return changes;
    const { before, after, renamed } = parseHead(fields[next++]!);
    const oldPath = renamed ? fields[next++] : undefined;
    changes.push(asChange({ path: fields[next++]!, before, after }, oldPath));
  }
  if (next === fields.length) return changes;
  for (const change of changes) {
    const [added, removed] = fields[next]!.split('\t');
    if (added === '-') change.binary = true;
    else Object.assign(change, { added: Number(added), removed: Number(removed) });
    next += change.status === 'renamed' ? 3 : 1;
  }
  return changes;
}

export function asChange({ path, before, after }: Edit, oldPath?: BytePath): FileChange {
  return {
    path: toText(path),
    oldPath: oldPath === undefined ? null : toText(oldPath),
    status: oldPath !== undefined ? 'renamed' : !before ? 'added' : !after ? 'deleted' : 'modified',
    added: 0,
    removed: 0,
    binary: false,
    before,
    after,
  };
}
