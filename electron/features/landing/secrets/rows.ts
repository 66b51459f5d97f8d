import { defineTable } from '../../../db';
import type { Session } from '../../../sessions';

const MOST_VERSIONS = 5;
const MOST_ROWS = 10_000;

/** One version of an ignored file, less what git could see first. */
export interface IgnoredContent {
  projectId: string;
  path: string;
  head: string;
  size: number;
  /** Whether its head alone tells. */
  isPrivate: boolean;
  secrets: string[];
  lines: string[];
  seenAt: number;
  /** Whether the main checkout has had it. */
  inCheckout: boolean;
}

export const ignoredContentsTable = defineTable<IgnoredContent>('ignoredContents', {
  isPrivate: 'boolean',
  inCheckout: 'boolean',
  secrets: 'json',
  lines: 'json',
});

export const ignoredContentsOf = ({ context, row }: Session, match?: Partial<IgnoredContent>): IgnoredContent[] =>
  context.database.table(ignoredContentsTable).select({ ...match, projectId: row.projectId });

let saves = 0;

/** Changes whenever the contents of any project do. */
export const contentsRevision = () => saves;

/** Drops the oldest of `earlier` where there are too many. */
export function saveContents({ context: { database } }: Session, found: IgnoredContent[], earlier: IgnoredContent[]) {
  const table = database.table(ignoredContentsTable);
  const renewed = new Set(found.map(({ head, path }) => `${head} ${path}`));
  const others = earlier.filter(({ head, path }) => !renewed.has(`${head} ${path}`));
  const versions = new Map<string, number>();
  saves++;
  database.inTransaction(() => {
    for (const { projectId, path, head, ...rest } of found) table.put({ projectId, path, head }, rest);
    for (const [at, { projectId, path, head }] of [...found, ...others.sort((a, b) => b.seenAt - a.seenAt)].entries()) {
      versions.set(path, (versions.get(path) ?? 0) + 1);
      if (at >= MOST_ROWS || versions.get(path)! > MOST_VERSIONS) table.delete({ projectId, path, head });
    }
  });
}
