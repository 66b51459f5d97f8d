import type { AgentTerminal, Launch } from '../common/adapter';
import { TurnReporter } from './turn-reporter';

/** Reads one agent's signals in order and tells the reporter what they mean. It touches no file and no clock. */
export type Interpreter<Signal> = (report: TurnReporter) => (signal: Signal) => void;

/** Where an agent's signals come from. */
export interface Source<Signal> {
  /** The signals that have appeared since the last call. */
  poll(): Signal[];
  close(): void;
}

// The files to follow appear late, in folders that do not exist yet, so polling is simpler and surer than watching.
// A resting agent is polled seldom, since its status is pushed when it wakes.
const POLL_MS = { active: 30, resting: 400 };
/** A timer can fire this much before its moment, and must not then aim at that moment again. */
const EARLY_MS = 5;

/** All resting agents are polled at the same moment, as waking up costs more than the polls do. */
const untilRestingPoll = () => POLL_MS.resting - ((performance.now() + EARLY_MS) % POLL_MS.resting) + EARLY_MS;

/** One signal that cannot be handled must not stop those after it, or the terminal that sent it. */
function logFault(act: () => void) {
  try {
    act();
  } catch (error) {
    console.error(error);
  }
}

/** Makes a launch's `follow` from an agent's source of signals and its interpreter. */
export function follower<Signal>(
  open: (terminal: AgentTerminal, push: (signal: Signal) => void) => Source<Signal>,
  interpreter: Interpreter<Signal>,
  hasFirstPrompt: boolean,
): Launch['follow'] {
  return (terminal, emit, tap) => {
    const reporter = new TurnReporter(hasFirstPrompt);
    const interpret = interpreter(reporter);
    const source = open(terminal, (signal) => step([signal]));
    let timer: NodeJS.Timeout | undefined = setTimeout(step, POLL_MS.active);

    function read(pushed: Signal[]) {
      clearTimeout(timer);
      const signals = [...pushed, ...source.poll()];
      if (signals.length > 0) tap?.(signals);
      for (const signal of signals) logFault(() => interpret(signal));
    }

    function step(pushed: Signal[] = []) {
      if (!timer) return;
      logFault(() => read(pushed));
      const events = reporter.flush(performance.now());
      timer = setTimeout(step, reporter.active || pushed.length > 0 ? POLL_MS.active : untilRestingPoll());
      for (const event of events) logFault(() => emit(event));
    }

    return async () => {
      await terminal.screen.settled();
      read([]);
      timer = undefined;
      source.close();
      reporter.close().forEach((event) => emit(event));
    };
  };
}
