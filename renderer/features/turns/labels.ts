import {
  CirclePause,
  CircleX,
  EqualApproximately,
  EyeOff,
  FolderGit2,
  LoaderCircle,
  Trash2,
  Undo2,
  UndoDot,
  type LucideIcon,
} from 'lucide-react';
import { outOfView, type Turn } from '../../../shared/turns';

const TITLE_LENGTH = 200;

export function turnTitle({ prompt, startedBy }: Turn): string {
  const firstLine = /\S.*/.exec(prompt)?.[0].slice(0, TITLE_LENGTH).trimEnd();
  return firstLine ?? (startedBy === 'agent' ? 'Started by the agent' : 'Untitled turn');
}

export interface TurnLabel {
  text: string;
  icon: LucideIcon;
  ink: string;
  meaning: string;
}

const LABELS = {
  running: { icon: LoaderCircle, ink: 'text-accent', meaning: 'Its changes so far are shown.' },
  undone: { icon: Undo2, ink: 'text-muted', meaning: 'Its changes have been taken out of the folder.' },
  'partly undone': {
    icon: UndoDot,
    ink: 'text-attention',
    meaning: 'Some of its changes have been taken out. The diff still shows all that the turn did.',
  },
  failed: { icon: CircleX, ink: 'text-removed', meaning: 'It ended with an error.' },
  interrupted: { icon: CirclePause, ink: 'text-attention', meaning: 'It was stopped before it finished.' },
  'deleted ignored files': {
    icon: Trash2,
    ink: 'text-attention',
    meaning: 'No snapshot holds them, so no restore brings them back.',
  },
  'deleted unrecorded files': {
    icon: Trash2,
    ink: 'text-attention',
    meaning: 'They were too large or could not be read, so no restore brings them back.',
  },
  'changed unrecorded files': {
    icon: EyeOff,
    ink: 'text-attention',
    meaning: 'They were too large or could not be read, so no restore changes them back.',
  },
  'changed folder permissions': {
    icon: EyeOff,
    ink: 'text-attention',
    meaning: 'No restore changes the permissions or attributes of the session’s folder itself.',
  },
  'changed ignored files': {
    icon: EyeOff,
    ink: 'text-attention',
    meaning: 'No snapshot holds what they had, so no restore changes them back.',
  },
  'another worktree': {
    icon: FolderGit2,
    ink: 'text-attention',
    meaning: 'One was made or changed while it ran. That work is not shown, undone or landed here.',
  },
  'ignored files left the main checkout': {
    icon: Trash2,
    ink: 'text-attention',
    meaning: 'They were deleted or moved while the turn ran, by it or by someone else. No restore brings them back.',
  },
  'another checkout changed': {
    icon: FolderGit2,
    ink: 'text-attention',
    meaning: 'The turn may have worked there. That work is not shown, undone or landed here.',
  },
  'a branch or stash went': {
    icon: Trash2,
    ink: 'text-attention',
    meaning: 'It was deleted while the turn ran. No restore brings it back, but git still has its commit for a while.',
  },
  approximate: {
    icon: EqualApproximately,
    ink: 'text-muted',
    meaning: 'A snapshot could not be taken with the agent at rest, so this turn may hold too much or too little.',
  },
  estimated: {
    icon: EqualApproximately,
    ink: 'text-muted',
    meaning: 'Its start and end were estimated from terminal activity.',
  },
};

/** What sets a turn apart from one that simply finished, the weightiest first. */
export function turnLabels(turn: Turn): TurnLabel[] {
  const { undone, partlyUndone, outcome, approximate, estimated } = turn;
  const names = [
    undone && 'undone',
    partlyUndone.length > 0 && 'partly undone',
    outcome !== 'done' && outcome,
    ...outOfView(turn),
    approximate && 'approximate',
    estimated && 'estimated',
  ] as const;
  return names.filter((name) => name !== false).map((name) => ({ text: name, ...LABELS[name] }));
}

export const turnText = ({ n, prompt, reply, files }: Turn) => [n, prompt, reply, ...files].join('\n');
