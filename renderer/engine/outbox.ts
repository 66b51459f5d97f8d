const PAUSE_MS = 200;

/** The calls that carry what only this page knows of. */
const unsent = new Map<string, () => Promise<unknown>>();
let sending = false;

/** Makes `call` until it succeeds, unless a later one for the same `subject` takes its place. */
export function sendLatest(subject: string, call: () => Promise<unknown>) {
  unsent.set(subject, call);
  if (!sending) void sendUntilDone();
}

const sendAll = () =>
  Promise.allSettled(
    [...unsent].map(async ([subject, call]) => {
      await call();
      if (unsent.get(subject) === call) unsent.delete(subject);
    }),
  );

async function sendUntilDone() {
  sending = true;
  while (unsent.size > 0) {
    await sendAll();
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  sending = false;
}

addEventListener('beforeunload', (event) => {
  if (unsent.size === 0) return;
  void sendAll();
  event.preventDefault();
});
