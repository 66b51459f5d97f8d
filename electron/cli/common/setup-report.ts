import { setTimeout as delay } from 'node:timers/promises';
import type { Api } from '../../../shared/contract';
import type { Session } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import { say } from './output';

const POLL_MS = 250;

/** Prints the output of the set-up that `work` runs, as it grows. `isIt` finds its session meanwhile. */
export async function showingSetup(
  api: Api,
  isIt: (session: Session) => boolean,
  work: Promise<Session>,
): Promise<Session> {
  let shown: string[] = [];
  const show = async (sessionId: string, ended: boolean) => {
    // The last line may be unfinished.
    const lines = (await api.setup.output({ sessionId })).split('\n').slice(0, ended ? undefined : -1);
    const cut = shown.some((line, index) => line !== lines[index]);
    if (cut && !ended) return;
    for (const line of cut ? ['[…]', ...lines.slice(-40)] : lines.slice(shown.length))
      if (line || shown.length) say(line);
    shown = lines;
  };

  const settled = work.then(
    () => true,
    () => true,
  );
  while (!(await Promise.race([settled, delay(POLL_MS, false)]))) {
    const running = (await api.sessions.list({ onlyOpen: true })).filter(
      (one) => one.setup?.status === 'running' && isIt(one),
    );
    if (running.length === 1) await show(running[0]!.id, false);
  }
  const session = await work;
  if (session.setup) await show(session.id, true);
  return session;
}

export function requireSetUp({ setup, id }: Session): void {
  const retry = `\`turnwise setup --session ${id}\``;
  if (setup?.status === 'skipped') say(`Warning: ${setup.text} Afterwards, run ${retry}.`);
  if (setup?.status !== 'failed') return;
  throw new Refusal(
    `${setup.text} Try again with ${retry}. If the agent has not started, \`turnwise resume\` starts it anyway.`,
  );
}
