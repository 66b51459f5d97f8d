import type { RestoreChoices, RestoreRequest, RestoreResult } from '../../../../shared/turns';
import { dependentList } from '../../../../shared/words';
import { listEntry, shellWord } from '../../common/output';

export type Conflicted = RestoreResult & { status: 'conflict' };

/** A way out of a conflict. */
export interface Way {
  way: 'keep-later' | 'resolve' | 'with-dependents' | 'whole';
  /** The command that takes it. */
  command: string;
  effect: string;
  /** Null where they take an agent's answer. */
  choices: Omit<RestoreChoices, 'resolutions'> | null;
}

/** What every suggested command must repeat of the one that was given. */
export interface Repeated {
  session?: string;
  force?: boolean;
}

function commandFor(request: RestoreRequest, { session, force }: Repeated, ...flags: string[]) {
  const words = ['turnwise', request.kind, (request.kind === 'oops' ? request.restore : request.turn)?.toString()];
  if (request.kind === 'pick') words.push('--from', request.from);
  if (request.kind === 'undo') {
    if (request.file) words.push(`--file=${shellWord(request.file)}`);
    if (request.also?.length) words.push('--also', request.also.join());
    if (request.outside) words.push('--also-outside');
  }
  words.push(...flags, force ? '--force' : '', session ? `--session ${session}` : '');
  return listEntry(words.filter(Boolean).join(' '));
}

/** The least destructive comes first. */
export function waysOut(request: RestoreRequest, conflict: Conflicted, repeated: Repeated): Way[] {
  const flagged = (way: Way['way'], effect: string, side?: RestoreChoices['side']): Way => ({
    way,
    command: commandFor(request, repeated, `--${way}`),
    effect,
    choices: side ? { request, side } : null,
  });
  const rest = {
    undo: 'take out what is left of the turn',
    redo: 'put back the rest of the turn',
    pick: 'bring over the rest',
  }[String(request.kind)];
  const ways = [
    flagged('keep-later', `Keep the later work, and ${rest ?? 'reverse the rest'}`, 'current'),
    ...(conflict.conflicts ? [flagged('resolve', 'Let an agent resolve it')] : []),
    flagged('with-dependents', 'Take out only the later lines that build on it', 'restored'),
  ];
  if (request.kind !== 'undo' || conflict.turns.length + conflict.outside.length === 0) return ways;
  const whole = {
    ...request,
    also: [...(request.also ?? []), ...conflict.turns].sort((a, b) => a - b),
    outside: request.outside || conflict.outside.length > 0,
  };
  const effect = `Also take out all of ${dependentList(conflict)}`;
  return [...ways, { way: 'whole', command: commandFor(whole, repeated), effect, choices: { request: whole } }];
}

export function describeConflict(conflict: Conflicted): string {
  const dependents = dependentList(conflict);
  return [
    'Nothing was changed, because later work conflicts in:',
    ...conflict.files.map((file) => `  ${listEntry(file)}`),
    ...(dependents ? [`That work is from ${dependents}.`] : []),
  ].join('\n');
}

export const describeWay = ({ effect, command }: Way) => `${effect}:\n  ${command}`;
