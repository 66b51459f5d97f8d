const EVENTS = ['mousedown', 'click'] as const;

/** Call it from a click that moves another control under the pointer. The rest of a double click then does nothing. */
export function ignoreRepeatedClicks() {
  const stop = new AbortController();
  const swallow = (event: MouseEvent) => {
    if (event.detail < 2) return stop.abort();
    event.preventDefault();
    event.stopPropagation();
  };
  for (const name of EVENTS) addEventListener(name, swallow, { capture: true, signal: stop.signal });
}
