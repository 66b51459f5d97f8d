/** Makes a runner under which work that is asked for again, while it is under way, shares the first one's outcome. */
export function singleFlight() {
  const running = new Map<string, Promise<unknown>>();
  return <T>(request: unknown, start: () => Promise<T>): Promise<T> => {
    const key = JSON.stringify(request);
    const outcome = (running.get(key) as Promise<T> | undefined) ?? start().finally(() => running.delete(key));
    running.set(key, outcome);
    return outcome;
  };
}
