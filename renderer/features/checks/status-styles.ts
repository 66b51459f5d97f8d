import {
  Check,
  CircleDashed,
  ClockAlert,
  Flag,
  FlaskConicalOff,
  PackageX,
  LoaderCircle,
  ShieldOff,
  TimerOff,
  X,
  type LucideIcon,
} from 'lucide-react';
import { CHANGED_TESTS, failed, type ChangedTests, type CheckResult, type Verdict } from '../../../shared/checks';

export interface StatusStyle {
  icon: LucideIcon;
  ink: string;
  text: string;
}

/** Each status has its own shape and words, so that colour never carries the meaning alone. */
export const CHECK_STYLES = {
  passed: { icon: Check, ink: 'text-added', text: 'passed' },
  failed: { icon: X, ink: 'text-removed', text: 'failed' },
  'timed-out': { icon: TimerOff, ink: 'text-removed', text: 'timed out' },
  running: { icon: LoaderCircle, ink: 'text-accent', text: 'running' },
  stale: { icon: ClockAlert, ink: 'text-attention', text: 'stale' },
  unchecked: { icon: CircleDashed, ink: 'text-muted', text: 'not run' },
  'not-set-up': { icon: PackageX, ink: 'text-attention', text: 'not found' },
  'changed-tests': { icon: FlaskConicalOff, ink: 'text-attention', text: CHANGED_TESTS['changed-tests'] },
  'untried-tests': { icon: FlaskConicalOff, ink: 'text-attention', text: CHANGED_TESTS['untried-tests'] },
  edited: { icon: Flag, ink: 'text-attention', text: 'edited the checks' },
} satisfies Record<string, StatusStyle>;

export const isFailure = (result: CheckResult) => failed(result) && !result.stale && !result.notFound;

/** `mark` is what stands against the result, if it passed. */
export const styleOfResult = (
  { outcome, notFound, stale }: Pick<CheckResult, 'outcome' | 'notFound'> & { stale?: boolean },
  mark?: ChangedTests['verdict'] | null,
): StatusStyle => CHECK_STYLES[stale ? 'stale' : notFound ? 'not-set-up' : (mark ?? outcome)];

/** A row has room for the `word`. */
export const VERDICT_STYLES: Record<Verdict, (StatusStyle & { word: string }) | null> = {
  none: null,
  untrusted: { icon: ShieldOff, ink: 'text-muted', text: 'checks are not trusted', word: 'untrusted' },
  unchecked: { ...CHECK_STYLES.unchecked, text: 'checks have not run', word: 'not run' },
  running: { ...CHECK_STYLES.running, text: 'checks are running', word: 'checking' },
  passed: { ...CHECK_STYLES.passed, text: 'checks pass', word: 'pass' },
  failed: { ...CHECK_STYLES.failed, text: 'checks fail', word: 'fail' },
  stale: { ...CHECK_STYLES.stale, text: 'checks are stale', word: 'stale' },
  'not-set-up': { ...CHECK_STYLES['not-set-up'], text: 'the worktree is not set up', word: 'not set up' },
  'changed-tests': { ...CHECK_STYLES['changed-tests'], word: 'changed tests' },
  'untried-tests': { ...CHECK_STYLES['untried-tests'], word: 'changed tests' },
};
