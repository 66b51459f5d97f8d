import type { Status } from './turn-reporter';

/** The escape sequence in which Claude Code and Codex tell their terminal what they are doing. */
export const STATUS_OSC = 7501;

/** Reads reports such as `state=blocked:kind=question`. Those with an `id` are about a subtask or a start-up dialog. */
export class StatusReports {
  #main: Status | undefined;
  readonly #blockedTasks = new Map<string, Status>();

  get status(): Status | undefined {
    return [...this.#blockedTasks.values()][0] ?? this.#main;
  }

  read(report: string): void {
    const fields = new Map([...report.matchAll(/\b(\w+)=([^:]*)/g)].map(([, name, value]) => [name, value]));
    const status = statusOf(fields.get('state'), fields.get('kind'), fields.get('msg'));
    const task = fields.get('id');
    if (task === undefined) {
      this.#main = status ?? this.#main;
      if (fields.get('state') === 'clear') this.#blockedTasks.clear();
    } else if (status?.state === 'blocked') this.#blockedTasks.set(task, status);
    else this.#blockedTasks.delete(task);
  }
}

function statusOf(state?: string, kind?: string, message?: string): Status | undefined {
  switch (state) {
    case 'working':
      return { state };
    case 'blocked':
      return { state, on: kind === 'permission' ? 'permission' : 'question' };
    case 'done':
      return { state: 'resting', ending: { outcome: 'done' } };
    case 'error':
      return {
        state: 'resting',
        ending: { outcome: 'failed', error: message && Buffer.from(message, 'base64').toString() },
      };
    // A turn that goes straight to idle was interrupted.
    case 'idle':
      return { state: 'resting', ending: { outcome: 'interrupted' } };
    default:
      return undefined;
  }
}
