import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Size } from '../terminal/screen';
import type { AgentEvent } from './common/adapter';
import type { Interpreter } from './signals/follow';
import { TurnReporter } from './signals/turn-reporter';

/** Signals that were read together, so many milliseconds after the launch. A recording has one on each line. */
export interface Batch<Signal = unknown> {
  at: number;
  signals: Signal[];
}

const TICK_MS = 30;
const AFTERMATH_MS = 5000;

/** Screens by name, each as the output that draws it. */
export type Screens = Record<string, { size: Size; output: string }>;

export const recordingFile = (agent: string, name: string): string =>
  path.join(import.meta.dirname, agent, 'recordings', name);

export const recordedScreens = (agent: string): Screens =>
  JSON.parse(readFileSync(recordingFile(agent, 'screens.json'), 'utf8'));

export function recording<Signal>(agent: string, scenario: string): Batch<Signal>[] {
  const lines = readFileSync(recordingFile(agent, `${scenario}.jsonl`), 'utf8')
    .trimEnd()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** The one function that an agent's `interpreter.ts` exports. */
export async function interpreterOf(agent: string): Promise<Interpreter<unknown>> {
  const [interpreter] = Object.values<Interpreter<unknown>>(await import(`./${agent}/interpreter.ts`));
  return interpreter!;
}

/** The events that an interpreter makes of recorded signals, for tests. No real time passes. */
export function replay<Signal>(interpreter: Interpreter<Signal>, batches: Batch<Signal>[], hasFirstPrompt = false) {
  const reporter = new TurnReporter(hasFirstPrompt);
  const interpret = interpreter(reporter);
  const events: AgentEvent[] = [];
  let now = 0;
  for (const { at, signals } of [...batches, { at: (batches.at(-1)?.at ?? 0) + AFTERMATH_MS, signals: [] }]) {
    for (; now < at; now += TICK_MS) events.push(...reporter.flush(now));
    signals.forEach(interpret);
    events.push(...reporter.flush(at));
  }
  return [...events, ...reporter.close()];
}

/** The events in short, without the details of each turn. */
export function outline(events: AgentEvent[]): string[] {
  return events.flatMap((event) => {
    switch (event.type) {
      case 'turn-started':
        return `${event.trigger}: ${event.prompt}`;
      case 'prompt-added':
        return `added: ${event.prompt}`;
      case 'blocked':
        return event.on;
      case 'turn-ended':
        return event.outcome;
      case 'working':
      case 'idle':
        return event.type;
      default:
        return [];
    }
  });
}

/** All that the events say of each turn. */
export function turnsIn(events: AgentEvent[]): object[] {
  const turns: { prompt: string }[] = [];
  for (const event of events) {
    const open = turns.at(-1);
    if (event.type === 'turn-started') turns.push({ ...event });
    else if (open && event.type === 'prompt-added') open.prompt += `\n\n${event.prompt}`;
    else if (open && (event.type === 'turn-details' || event.type === 'turn-ended')) Object.assign(open, event);
  }
  return turns;
}
