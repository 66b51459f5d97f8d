/** Runs `job` every `ms`, never twice at once, and returns the way to stop. A fault is logged, and the next run comes. */
export function every(ms: number, job: () => unknown): () => void {
  let running = false;
  const run = async () => {
    running = true;
    try {
      await job();
    } catch (error) {
      console.error(error);
    }
    running = false;
  };
  const timer = setInterval(() => void (running || run()), ms);
  return () => clearInterval(timer);
}
