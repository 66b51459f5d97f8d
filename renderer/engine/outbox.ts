const PAUSE_MS = 200;

/** The calls that carry what only this page knows of. */
const unsent = new Map<string, () => Promise<unknown>>();
/** Each subject pauses by itself, so that the first text of a field never waits for another's. */
const sending = new Set<string>();

/** Makes `call` until it succeeds, unless a later one for the same `subject` takes its place. */
export function sendLatest(subject: string, call: () => Promise<unknown>) {
  unsent.set(subject, call);
  if (!sending.has(subject)) void sendUntilDone(subject);
}

async function send(subject: string) {
  const call = unsent.get(subject)!;
  await call();
  if (unsent.get(subject) === call) unsent.delete(subject);
}

async function sendUntilDone(subject: string) {
  sending.add(subject);
  while (unsent.has(subject)) {
    await send(subject).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  sending.delete(subject);
}

addEventListener('beforeunload', (event) => {
  if (unsent.size === 0) return;
  void Promise.allSettled([...unsent.keys()].map(send));
  event.preventDefault();
});
