import { ChevronRight, CircleQuestionMark } from 'lucide-react';
import { useState } from 'react';
import type { TriedCheck } from '../../../shared/undo';
import { messageOf } from '../../lib/errors';
import { Output } from '../../ui/Output';
import { CHECK_STYLES, type StatusStyle } from '../checks';
import type { Proof } from './useProofs';
import { checksThat } from './wording';

const UNSURE = { icon: CircleQuestionMark, ink: 'text-attention' };

type Look = Omit<StatusStyle, 'text'>;

const withVerdict = (checks: TriedCheck[], verdict: TriedCheck['verdict']) =>
  checks.filter((check) => check.verdict === verdict);

const Mark = ({ look }: { look: Look }) => (
  <look.icon strokeWidth={2.5} className={`${look.ink} ${look === CHECK_STYLES.running ? 'animate-spin' : ''}`} />
);

function summaryOf(proof: Proof): [Look, string] {
  if (proof.status === 'waiting') return [CHECK_STYLES.unchecked, 'waiting to check'];
  if (proof.status === 'pending') return [CHECK_STYLES.running, 'checking…'];
  if (proof.status === 'error') return [UNSURE, 'could not be checked'];
  const [broken, unknown, failing] = (['breaks', 'unknown', 'fails-already'] as const).map((verdict) =>
    withVerdict(proof.data, verdict),
  );
  if (broken?.length) return [CHECK_STYLES.failed, checksThat(broken, 'fails', 'fail')];
  if (unknown?.length) return [UNSURE, checksThat(unknown, 'cannot tell', 'cannot tell')];
  if (failing?.length) return [UNSURE, checksThat(failing, 'still fails', 'still fail')];
  return [CHECK_STYLES.passed, 'checks pass'];
}

/** How the checks fare on a way out, in a few words. */
export function ProofSummary({ proof }: { proof: Proof }) {
  const [look, text] = summaryOf(proof);
  return (
    <span title={text} className="flex max-w-48 shrink-0 items-center gap-1.5 text-sm">
      <Mark look={look} />
      <span className="truncate">{text}</span>
    </span>
  );
}

const ROW = 'flex items-center gap-2.5 px-3 py-2 wrap-anywhere';

/** How each check fares on a preview's result. `afterwards` names that result: "without turn 9". */
export function ProofDetail({ proof, afterwards }: { proof: Proof; afterwards: string }) {
  const checks = proof.status === 'success' ? proof.data : [];
  const passing = withVerdict(checks, 'passes');
  const row = (look: Look, text: string) => (
    <p className={ROW}>
      <Mark look={look} />
      {text}
    </p>
  );
  return (
    <section
      aria-label="Checks on the result"
      aria-live="polite"
      className="divide-y overflow-hidden rounded-lg border"
    >
      {proof.status === 'error'
        ? row(UNSURE, `The checks could not run. ${messageOf(proof.error)}`)
        : proof.status !== 'success' &&
          row(CHECK_STYLES.running, `Running the checks ${afterwards}. You need not wait.`)}
      {checks.map(
        (check) => check.verdict !== 'passes' && <Failure key={check.name} check={check} afterwards={afterwards} />,
      )}
      {passing.length > 0 && row(CHECK_STYLES.passed, `${checksThat(passing, 'passes', 'pass')} ${afterwards}.`)}
    </section>
  );
}

function Failure({ check, afterwards }: { check: TriedCheck; afterwards: string }) {
  const [open, setOpen] = useState(false);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        className={`${ROW} w-full text-left -outline-offset-2! hover:bg-raised/50`}
        onClick={() => setOpen(!open)}
      >
        <Mark look={check.verdict === 'breaks' ? CHECK_STYLES.failed : UNSURE} />
        <span className="flex-1">{failureText(check, afterwards)}</span>
        <span className="shrink-0 text-sm text-muted">Output</span>
        <ChevronRight className={`-ml-1.5 text-muted ${open ? 'rotate-90' : ''}`} />
      </button>
      {open && <Output name={check.name} text={check.output} empty="It printed nothing." />}
    </div>
  );
}

function failureText({ name, verdict, outcome }: TriedCheck, afterwards: string) {
  const fails = `${name} ${outcome === 'timed-out' ? 'times out' : 'fails'}`;
  if (verdict === 'breaks') return `${fails} ${afterwards}. It passes now.`;
  if (verdict === 'fails-already') return `${fails} ${afterwards}, but it fails now too.`;
  return `${name} cannot tell: in a scratch folder it fails even on the files as they are now.`;
}
