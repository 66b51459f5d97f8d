import type { PlannedCommit } from '../../../../shared/landing';
import type { Environment } from '../../../base/variables';
import type { UserGit } from '../../../git';
import { KEPT_WORK, type Store } from '../../../snapshots';
import type { LandableTurn } from '../work/landable-turns';
import { draftMessage, OUTSIDE, turnMessage } from '../work/messages';
import type { CommitSlice } from './replay';
import type { HistoryStep } from '../work/steps';
import { same, type Files } from '../repository/trees';

export interface Commit extends PlannedCommit {
  files: Files;
  /** Git's variables for the author of a commit that is copied. */
  author?: Environment;
}

interface CommitSources {
  store: Store;
  turns: LandableTurn[];
  /** Landed turns that have been undone since. */
  takenBack: LandableTurn[];
  /** Commits whose history is not the session's. */
  foreign: string[];
}

/** Gives each slice its message, and makes one commit of neighbours that are both outside a turn. */
export async function describeSlices(git: UserGit, slices: CommitSlice[], past: CommitSources): Promise<Commit[]> {
  const commits: Commit[] = [];
  const starts = new Map<Files, Files>();
  for (const { step, files, before } of slices) {
    const turn = past.turns.find(({ n }) => n === step?.turn);
    const drafted = turn ? turnMessage(turn) : step ? OUTSIDE : draftMessage([], past.takenBack);
    const message = (step && (await committedMessage(git, step, past))) || drafted;
    const previous = commits.at(-1);
    if (previous?.turn === null && !turn && previous.message === message) {
      const start = starts.get(previous.files)!;
      for (const [file, version] of files) {
        if (!start.has(file)) start.set(file, before.get(file) ?? null);
        if (same(start.get(file), version)) previous.files.delete(file);
        else previous.files.set(file, version);
      }
      if (previous.files.size === 0) commits.pop();
    } else {
      const key = turn ? `turn-${turn.n}` : step ? `after-${step.afterTurn}` : 'rest';
      const unique = commits.some((commit) => commit.key === key) ? `${key}-${commits.length}` : key;
      commits.push({ key: unique, turn: turn?.n ?? null, message, files });
      starts.set(files, before);
    }
  }
  return commits;
}

/** If the agent or the user committed during a step, their words describe it better than its prompt. */
async function committedMessage(git: UserGit, step: HistoryStep, { store, foreign }: CommitSources): Promise<string> {
  const [from, to] = await Promise.all([store.head(step.from), store.head(step.to)]);
  if (!from || !to || from === to) return '';
  const options = ['-z', '--reverse', '--first-parent', '--no-merges', '--no-show-signature', '--format=%B'];
  // A rebase copies the commits of earlier steps.
  const range = ['--cherry-pick', '--right-only', `${from}...${to}`, '--not', ...foreign];
  const log = await git.text(['log', ...options, ...range, '--'], { expect: [0, 128] });
  const messages = log.split('\0').map((message) => message.trim());
  return messages.filter((message) => message && !message.startsWith(KEPT_WORK)).join('\n\n');
}
