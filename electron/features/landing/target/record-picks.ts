// A landing of a turn that was brought over is noted with the session in which that turn ran. The note outlasts the
// snapshots of both sessions, and the deletion of the one that landed it.
import type { Edit, UserGit } from '../../../git';
import { keyOfPick } from '../../../sessions';
import { MODE } from '../../../snapshots';
import type { LandingContext } from '../work/context';
import { asAdded } from '../work/history';
import { landedPicksTable, type LandingRow } from '../work/rows';
import { hasEdits, listTree } from '../repository/trees';

export async function recordLandedPicks(context: LandingContext, landing: LandingRow): Promise<void> {
  const { session, sessions, git } = context;
  const earlier = context.landings.findLast(({ undone }) => !undone)?.turns ?? [];
  for (const { n, picked, safety, result } of session.timeline.restoreRows()) {
    const source = picked && sessions.find(picked.sessionId);
    if (!source || !landing.turns.includes(keyOfPick({ n })) || earlier.includes(keyOfPick({ n }))) continue;
    const [turn] = source.row.expired ? [] : source.timeline.turns({ n: picked.n });
    const own = turn?.pre && turn.post ? await editsBetween(context, turn.pre, turn.post) : null;
    const brought = session.row.expired ? null : await editsBetween(context, safety, result);
    // A conflict may have been settled against a part of it.
    const whole =
      own &&
      ((!!brought && (await hasEdits(git, new Map(brought.map(({ path, after }) => [path, after])), own))) ||
        (await hasEdits(git, await listTree(git, landing.tree), own)));
    const edits = whole ? own : brought;
    if (!edits?.length) continue;
    const name = `pick-${session.row.id}-${landing.n}-${n}`;
    await context.of(source).keep(name, await treeOfParts(git, edits, landing.tree));
    const pick = { turn: picked.n, edits, whole, sessionName: session.row.name, landing };
    session.context.database.table(landedPicksTable).put({ sessionId: source.row.id, name }, { pick });
  }
}

async function editsBetween(context: LandingContext, from: string, to: string) {
  const edits: Edit[] = [];
  const store = await context.session.context.stores.of(context.session.row.projectId);
  for (const { path, before, after } of (await store.edits(from, to)).edits.values()) {
    const cleaned = async (raw: Edit['after']) => raw && asAdded(context, path, raw);
    edits.push({ path, before: await cleaned(before), after: await cleaned(after) });
  }
  return edits;
}

/** One object that keeps all that the note names from git's garbage collection. */
function treeOfParts(git: UserGit, edits: Edit[], tree: string) {
  const versions = edits.flatMap(({ before, after }) => [before, after]);
  const blobs = new Set(versions.flatMap((one) => (one && one.mode !== MODE.submodule ? one.blob : [])));
  const entries = [`040000 tree ${tree}\tlanded\n`, ...[...blobs].map((blob) => `100644 blob ${blob}\t${blob}\n`)];
  return git.text(['mktree'], { input: entries.join('') });
}
