import { readFile } from 'node:fs/promises';
import type { Endpoint } from '../../shared/transport';
import { writeAtomically } from '../base/atomic-write';

/** Every version of Turnwise reads this, so it can only be added to. */
export interface RunningEngine extends Endpoint {
  pid: number;
  version: string;
  /** The desktop app started it, and may stop it on quitting. */
  forApp: boolean;
}

/** The token is as strong as a shell, so only the user may read it. */
export async function writeEndpoint(file: string, engine: RunningEngine): Promise<void> {
  await writeAtomically(file, JSON.stringify(engine), { mode: 0o600 });
}

/** Null if no engine runs. One that crashed has left its file, and its port may be someone else's by now. */
export async function readEndpoint(file: string): Promise<RunningEngine | null> {
  try {
    const engine: RunningEngine = JSON.parse(await readFile(file, 'utf8'));
    process.kill(engine.pid, 0);
    return engine;
  } catch {
    return null;
  }
}
