import type { Conflict } from '../../../shared/snapshots';
import type { RestoreRequest } from '../../../shared/turns';
import { shortened, turnList } from '../../../shared/words';
import { snapshotsOf, type Session } from '../../sessions';
import { boundedDiff } from '../../snapshots';
import { Timeline } from '../../turns';

/** Each is shared among the changes, or among the prompts. */
const PATCH_CHARACTERS = 60_000;
const PROMPT_CHARACTERS = 30_000;
const PATCH_FILES = 50;
const MAX_CHANGES = 20;

/** What an agent is told besides the conflicts. */
export interface Evidence {
  /** What the user wants, as in "take out turn 9". */
  aim: string;
  patches: { of: string; text: string }[];
  prompts: { turn: number; text: string }[];
}

export async function readEvidence(
  session: Session,
  request: RestoreRequest,
  conflicts: Conflict[],
  signal: AbortSignal,
): Promise<Evidence> {
  const store = await session.store();
  const { aim, turns, spans } = subjectOf(session, request);
  const paths = new Set(conflicts.map(({ path }) => path));
  const shown = spans.slice(0, MAX_CHANGES);
  const limits = { characters: PATCH_CHARACTERS / shown.length, files: PATCH_FILES };
  const patches = [];
  for (const { of, pre, post } of shown) {
    const changes = await store.changes(pre, post);
    const involved = changes.filter(({ path, oldPath }) => paths.has(path) || (oldPath && paths.has(oldPath)));
    // A file that was renamed since has another name in the change.
    const { text } = await boundedDiff(await session.texts(), involved.length > 0 ? involved : changes, limits, signal);
    patches.push({ of, text });
  }

  const later = conflicts.flatMap(({ by }) => by.flatMap(({ kind, n }) => (kind === 'turn' ? n : [])));
  const asked = [...new Set([...turns, ...later])].sort((a, b) => a - b);
  const prompts = asked.map((turn) => ({
    turn,
    text: shortened(session.timeline.turn(turn).prompt, Math.floor(PROMPT_CHARACTERS / asked.length)),
  }));
  return { aim, patches, prompts: prompts.filter(({ text }) => text.trim()) };
}

function subjectOf({ timeline, context }: Session, request: RestoreRequest) {
  if (request.kind === 'pick') {
    const turn = new Timeline(context.database, request.from, () => {}).turn(request.turn);
    const aim = `bring in a change from another session, for which the prompt was: ${shortened(turn.prompt, 2000)}`;
    return { aim, turns: [], spans: [{ of: 'the other session', ...snapshotsOf(turn) }] };
  }
  if (request.kind === 'oops') {
    const log = timeline.restoreRows();
    const { n, title, safety, result, undid, redid } = log.find((row) => row.n === request.restore) ?? log.at(-1)!;
    const spans = [{ of: `restore ${n}`, pre: safety, post: result }];
    return { aim: `reverse restore ${n} (${title})`, turns: [...undid, ...redid], spans };
  }
  const turns = [...new Set([request.turn, ...((request.kind === 'undo' && request.also) || [])])];
  const spans = turns.map((n) => ({ of: `turn ${n}`, ...snapshotsOf(timeline.turn(n)) }));
  if (request.kind !== 'undo') return { aim: `put turn ${request.turn} back, which was undone`, turns, spans };
  const part = request.file
    ? ` (of turn ${request.turn}, only ${request.hunk ? 'one hunk of ' : ''}${request.file})`
    : '';
  return { aim: `take out ${turnList(turns)}${part}`, turns, spans };
}
