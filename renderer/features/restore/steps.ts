import { queryOptions } from '@tanstack/react-query';
import type { Source } from '../../../shared/snapshots';
import type { RestoreChoices, RestoreResult } from '../../../shared/turns';
import { api } from '../../engine/connection';
import type { DialogProps } from '../../ui/Dialog';

export type Preview = Extract<RestoreResult, { status: 'preview' | 'done' }>;
export type Conflicted = Extract<RestoreResult, { status: 'conflict' }>;

/** Choices to preview. They lead to the ways out instead if they conflict. */
export interface PlanStep {
  kind: 'plan';
  choices: RestoreChoices;
  /** Who wrote the resolutions: an agent's name, or "you". */
  settledBy?: string;
  /** What the request's `outside` takes out. */
  outside?: Source[];
}

/** The conflicts of `plan`, in the hands of an agent or of the user. */
export interface SettleStep {
  kind: 'agent' | 'edit';
  plan: PlanStep;
  conflict: Conflicted;
}

/** One screen of the restore dialog. */
export type DialogStep = PlanStep | SettleStep;

/** What each step passes on to its dialog. */
export type Frame = Pick<DialogProps, 'back'>;

export const previewOf = (result: RestoreResult | undefined) => (result?.status === 'preview' ? result : undefined);

export const laterLinesLost = ({ places }: Preview) => places.reduce((sum, place) => sum + place.laterLinesLost, 0);

export const dryRunQuery = (sessionId: string, choices: RestoreChoices, force: boolean) =>
  queryOptions({
    queryKey: ['snapshots', 'restore', sessionId, choices, force],
    queryFn: () => api.snapshots.restore({ sessionId, ...choices, force, dryRun: true }),
  });

/** The editor for what is still open in `plan`, or else its preview. */
export async function editOrPreview(sessionId: string, plan: PlanStep, force: boolean): Promise<DialogStep> {
  const result = await api.snapshots.restore({ sessionId, ...plan.choices, force, dryRun: true, withTexts: true });
  return result.status === 'conflict' && result.conflicts ? { kind: 'edit', plan, conflict: result } : plan;
}

/** The ways out of a conflict that need no more from the user, in the order that they are offered. */
export function automaticWays(plan: PlanStep, { conflicts, turns, outside }: Conflicted) {
  const { choices } = plan;
  const { request } = choices;
  const ways: { name: 'keep' | 'take-out' | 'whole'; step: PlanStep }[] = [
    { name: 'keep', step: { ...plan, choices: { ...choices, side: 'current' } } },
  ];
  if (conflicts) ways.push({ name: 'take-out', step: { ...plan, choices: { ...choices, side: 'restored' } } });
  if (request.kind === 'undo' && turns.length + outside.length > 0) {
    const wider = {
      ...request,
      also: [...(request.also ?? []), ...turns],
      outside: request.outside || outside.length > 0,
    };
    ways.push({
      name: 'whole',
      step: {
        kind: 'plan',
        choices: { request: wider, resolutions: {} },
        outside: [...(plan.outside ?? []), ...outside],
      },
    });
  }
  return ways;
}
