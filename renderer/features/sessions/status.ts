import { MAX_GATE_BLOCKS } from '../../../shared/checks';
import type { Session } from '../../../shared/workspace';
import { NEED_STYLES } from '../attention';

const QUIET = { dot: 'bg-muted', ink: '' };
// The busy dot does not pulse: twenty that did would never let the eye rest.
const BUSY = { dot: 'bg-accent', ink: '' };
const ENDED = { dot: 'border border-muted', ink: '' };

/** What the agent is doing, or what it needs. */
export function statusOf(session: Session): { dot: string; ink: string; text: string } {
  const { state, exitCode, need, setup, gate, goal } = session;
  if (session.folderGone) return { ...NEED_STYLES.failed, text: 'folder is gone' };
  if (setup?.status === 'running') return { ...ENDED, text: 'setting up' };
  if (need) return { ...NEED_STYLES[need.kind], text: need.text };
  if (state === 'exited' && setup?.status === 'failed') return { ...NEED_STYLES.failed, text: 'set-up failed' };
  if (setup?.status === 'asking') return { ...NEED_STYLES.blocked, text: 'set-up needs trust' };
  if (session.suspended) return { ...ENDED, text: 'about to resume' };
  if (state === 'exited')
    return exitCode ? { ...NEED_STYLES.failed, text: `exited with ${exitCode}` } : { ...ENDED, text: state };
  if (state === 'working' && gate.blocks > 0) return { ...BUSY, text: `block ${gate.blocks} of ${MAX_GATE_BLOCKS}` };
  if (state !== 'idle') return { ...BUSY, text: state };
  if (session.problem) return { ...NEED_STYLES.failed, text: 'has a problem' };
  return goal?.status === 'judging' ? { ...BUSY, text: 'being judged' } : { ...QUIET, text: state };
}
