import type { Bookmark, Outcome, Tokens } from '../../shared/turns';
import type { AgentEvent } from '../agents';

/** `Snapshot` is whatever stands for one: the recorder only passes it along. */
export type RecorderEvent<Snapshot = never> =
  | Exclude<AgentEvent, { type: 'conversation' | 'step' | 'awaits-command' }>
  /** Terminal activity suggests a turn that the agent has not confirmed. */
  | { type: 'turn-estimated'; prompt: string }
  /** A view of the folder between turns. It is exact if the agent could not have started before it was complete. */
  | { type: 'baseline'; snapshot: Snapshot; exact: boolean }
  | { type: 'exited'; reason: string };

export interface TurnStart {
  prompt: string;
  startedBy: 'user' | 'agent';
  approximate: boolean;
  estimated: boolean;
}

export interface TurnDetails {
  prompt?: string;
  reply?: string;
  model?: string;
  tokens?: Tokens;
  bookmark?: Bookmark;
  estimated?: boolean;
  approximate?: true;
}

export type Effect<Snapshot> =
  /** This is the next turn's `pre`, unless a newer one comes. */
  | { type: 'keep-baseline'; snapshot: Snapshot }
  /** Capture now. That is the open turn's `post`, and also the baseline. */
  | { type: 'take-post' }
  | { type: 'open'; start: TurnStart }
  | { type: 'update'; details: TurnDetails }
  /** The open turn is approximate if it has a change that needs no bytes written. */
  | { type: 'doubt-byteless' }
  | { type: 'close'; outcome: Exclude<Outcome, 'running'>; error: string | null }
  /** The agent went on without a pause, so the last turn's `post` may hold the start of this one. */
  | { type: 'doubt-last-post' };

export interface RecorderState {
  agent: 'starting' | 'idle' | 'working' | 'blocked';
  blockedOn: 'permission' | 'question' | null;
  /** The agent has been at work since it was last idle, so a new view of the folder may hold its writes. */
  agentActive: boolean;
  baselineExact: boolean;
  /** A turn has ended, and the agent has not been idle since. */
  chained: boolean;
  turn: { prompt: string; estimated: boolean; postTaken: boolean } | null;
}

export const initialState: RecorderState = {
  agent: 'starting',
  blockedOn: null,
  agentActive: false,
  baselineExact: false,
  chained: false,
  turn: null,
};

/** Whether a submitting key could start a new turn, and so must wait for a snapshot. */
export const betweenTurns = ({ turn }: RecorderState) => !turn || turn.postTaken;

export const atRest = (state: RecorderState) => betweenTurns(state) && !state.agentActive;

type Transition<Snapshot> = [RecorderState, ...Effect<Snapshot>[]];

/** Decides where turns begin and end, and which snapshots bound them. */
export function step<Snapshot>(state: RecorderState, event: RecorderEvent<Snapshot>): Transition<Snapshot> {
  const { turn } = state;
  switch (event.type) {
    case 'baseline':
      if (!atRest(state)) return [state];
      return [
        { ...state, baselineExact: event.exact },
        { type: 'keep-baseline', snapshot: event.snapshot },
      ];

    case 'working': {
      // Work after an idle continues the turn, unless a prompt was submitted in between.
      const going = turn && { ...turn, postTaken: turn.postTaken && state.baselineExact };
      return [{ ...state, agent: 'working', blockedOn: null, agentActive: true, turn: going }];
    }

    case 'blocked':
      return [{ ...state, agent: 'blocked', blockedOn: event.on }];

    case 'idle': {
      const idle = { ...state, agent: 'idle', blockedOn: null, agentActive: false, chained: false } as const;
      if (!turn || (turn.postTaken && !state.agentActive)) return [idle];
      return [{ ...idle, baselineExact: false, turn: { ...turn, postTaken: true } }, { type: 'take-post' }];
    }

    case 'turn-estimated':
      return turn ? [state] : open(state, event.prompt, 'key', true);

    case 'turn-started': {
      const { prompt, trigger } = event;
      if (turn?.estimated) {
        const confirmed = { prompt, estimated: false };
        return [
          { ...state, turn: { ...turn, ...confirmed } },
          { type: 'update', details: confirmed },
        ];
      }
      const [ended, ...ending] = close<Snapshot>(state, 'done', null);
      const [started, ...starting] = open<Snapshot>(ended, prompt, trigger, false);
      return [started, ...ending, ...starting];
    }

    case 'prompt-added': {
      if (!turn) return [state];
      const prompt = [turn.prompt, event.prompt].filter(Boolean).join('\n\n');
      return [
        { ...state, turn: { ...turn, prompt } },
        { type: 'update', details: { prompt } },
      ];
    }

    case 'turn-details': {
      const { type: _, ...details } = event;
      return turn ? [state, { type: 'update', details }] : [state];
    }

    case 'beside-command':
      return turn ? [state, { type: 'doubt-byteless' }] : [state];

    case 'turn-ended':
      return close(state, event.outcome, event.error ?? null);

    case 'exited': {
      const [, ...effects] = close<Snapshot>(state, 'interrupted', event.reason);
      return [initialState, ...effects];
    }
  }
}

function open<Snapshot>(
  state: RecorderState,
  prompt: string,
  trigger: 'key' | 'queue' | 'agent',
  estimated: boolean,
): Transition<Snapshot> {
  const approximate = trigger !== 'key' || !state.baselineExact;
  const start: TurnStart = { prompt, startedBy: trigger === 'agent' ? 'agent' : 'user', approximate, estimated };
  return [
    { ...state, baselineExact: false, chained: false, turn: { prompt, estimated, postTaken: false } },
    ...(state.chained ? [{ type: 'doubt-last-post' } as const] : []),
    { type: 'open', start },
  ];
}

function close<Snapshot>(
  state: RecorderState,
  outcome: Exclude<Outcome, 'running'>,
  error: string | null,
): Transition<Snapshot> {
  if (!state.turn) return [state];
  const closing = { type: 'close', outcome, error } as const;
  if (state.turn.postTaken) return [{ ...state, turn: null }, closing];
  return [{ ...state, turn: null, baselineExact: false, chained: state.agentActive }, { type: 'take-post' }, closing];
}
