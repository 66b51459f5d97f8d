import { z } from 'zod';
import { writeAtomicallySync } from '../base/atomic-write';
import type { DataFolder } from '../base/data-folder';
import { readConfigText } from '../base/jsonc';

const picks = z.record(z.string(), z.string());

const keyOf = (projectId: string, path: string) => `${projectId}:${path}`;

/** A missing or damaged file must keep no diff from being shown. */
function readPicks(data: DataFolder): z.infer<typeof picks> {
  try {
    return picks.parse(JSON.parse(readConfigText(data.encodings)));
  } catch {
    return {};
  }
}

export const pickedEncoding = (data: DataFolder, projectId: string, path: string): string | undefined =>
  readPicks(data)[keyOf(projectId, path)];

export function keepPickedEncoding(data: DataFolder, projectId: string, path: string, encoding: string | undefined) {
  const all = { ...readPicks(data), [keyOf(projectId, path)]: encoding };
  writeAtomicallySync(data.encodings, `${JSON.stringify(all, null, 2)}\n`);
}
