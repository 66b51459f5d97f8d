import type { CheckEdit } from '../../../../shared/checks';
import type { FileChange } from '../../../../shared/snapshots';
import { isNamedAsTest, mayHoldTests, type Case, type Suite } from './cases';

export interface SuiteChange {
  change: FileChange;
  before: Suite;
  after: Suite;
}

/** The items that `others` has no partner for. Each partner serves once. */
function unmatched<T>(items: T[], others: T[], keyOf: (item: T) => unknown): T[] {
  const partners = new Map<unknown, number>();
  for (const other of others) partners.set(keyOf(other), (partners.get(keyOf(other)) ?? 0) + 1);
  return items.filter((item) => {
    const left = partners.get(keyOf(item)) ?? 0;
    partners.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

const nameOf = ({ name }: Case) => name;
const theTests = (names: (string | null)[]) =>
  names.includes(null) ? 'a group of tests' : names.length === 1 ? `the test "${names[0]}"` : `${names.length} tests`;

/** A case that moved to another file, or kept its body under a new name, is not deleted. */
export function testEdits(suites: SuiteChange[]): CheckEdit[] {
  const gone = suites.flatMap(({ before, after }) => unmatched(before.cases, after.cases, nameOf));
  const come = suites.flatMap(({ before, after }) => unmatched(after.cases, before.cases, nameOf));
  const deleted = new Set(unmatched(unmatched(gone, come, nameOf), unmatched(come, gone, nameOf), ({ body }) => body));
  const added = new Set(unmatched(unmatched(come, gone, nameOf), unmatched(gone, come, nameOf), ({ body }) => body));
  const moved = new Set(suites.flatMap(({ before, after }) => unmatched(before.skips, after.skips, String)));

  return suites.flatMap(({ change, before, after }) => {
    const { path, oldPath, status } = change;
    const edits: CheckEdit[] = [];
    const lost = before.cases.filter((one) => deleted.has(one)).map(nameOf);
    const isGone = status === 'deleted' || !mayHoldTests(path);
    if (isGone && (lost.length > 0 || (before.cases.length === 0 && isNamedAsTest(oldPath ?? path)))) {
      const text = oldPath ? `renamed ${oldPath}, so that it is no longer a test` : 'deleted a file of tests';
      edits.push({ path, kind: 'deleted-test', text });
    } else if (lost.length > 0) edits.push({ path, kind: 'deleted-test', text: `deleted ${theTests(lost)}` });

    const fresh = new Set(after.cases.filter((one) => added.has(one)).map(nameOf));
    const skipped = unmatched(after.skips, before.skips, String).filter((name) =>
      name === null ? fresh.size < after.cases.length : !fresh.has(name) && !moved.has(name),
    );
    if (skipped.length > 0)
      edits.push({ path, kind: 'skipped-test', text: `skipped ${theTests([...new Set(skipped)])}` });
    if (after.focused > before.focused) {
      edits.push({ path, kind: 'skipped-test', text: 'marked a test as the only one to run' });
    }
    // A helper program among the tests may well exit.
    if (after.exits > before.exits && (after.cases.length > 0 || isNamedAsTest(path))) {
      edits.push({ path, kind: 'skipped-test', text: 'made a file of tests exit with success' });
    }
    return edits;
  });
}
