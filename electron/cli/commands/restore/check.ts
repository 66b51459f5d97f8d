import { changesAnything } from '../../../../shared/snapshots';
import type { RestoreRequest } from '../../../../shared/turns';
import type { TriedCheck } from '../../../../shared/undo';
import { listAll, turnList } from '../../../../shared/words';
import { Refusal } from '../../../base/refusal';
import { colored, listEntry, oneLine, print, say } from '../../common/output';
import type { GlobalOptions, Target } from '../../common/target';
import { keepsLaterWork, nothingToChange, refusalOf, sayRemarks, type Planned } from './report';
import { describeConflict, describeWay, type Conflicted, type Way } from './ways';

/** Why the project's checks cannot run, if they cannot. */
export async function obstacleToChecks({ api, session }: Target): Promise<string | null> {
  const { problem, checks, status, file } = await api.checks.config({ projectId: session.projectId });
  if (problem) return problem;
  if (checks.length === 0)
    return `This project has no checks. Add some to ${file}; \`turnwise check --suggest\` has ideas.`;
  return status === 'trusted' ? null : `The checks in ${file} are not trusted. Allow them with \`turnwise trust\`.`;
}

function stateAfter(request: RestoreRequest) {
  if (request.kind === 'oops')
    return `with ${request.restore ? `restore ${request.restore}` : 'the last restore'} reversed`;
  if (request.kind === 'pick') return `with turn ${request.turn} brought over`;
  if (request.kind !== 'undo') return `with turn ${request.turn} put back`;
  const { turn, file, also = [] } = request;
  if (!file) return `without ${turnList([turn, ...also])}`;
  return `without turn ${turn}'s change to ${listEntry(file)}${also.length > 0 ? `, and ${turnList(also)}` : ''}`;
}

/** One phrase for each verdict that occurs, the worst first. `state` is such as " without turn 9". */
function verdicts(checks: TriedCheck[], state: string): string[] {
  const phrase = (verdict: TriedCheck['verdict'], words: (s: string) => string) => {
    const names = checks.filter((check) => check.verdict === verdict).map(({ name }) => oneLine(name));
    return names.length > 0 ? [`${listAll(names)} ${words(names.length === 1 ? 's' : '')}`] : [];
  };
  return [
    ...phrase('breaks', (s) => `pass${s && 'es'} now, but fail${s}${state || ' then'}`),
    ...phrase(
      'unknown',
      (s) => `cannot be told, since ${s ? 'it fails' : 'they fail'} on a copy of the present files too`,
    ),
    ...phrase('fails-already', (s) => `fail${s}${state}, and already fail${s} now`),
    ...phrase('passes', (s) => `pass${s && 'es'}${state}`),
  ];
}

const isAgainst = ({ verdict }: TriedCheck) => verdict === 'breaks' || verdict === 'unknown';

const tryChecks = ({ api, sessionId }: Target, { safety, result }: Planned) =>
  api.undo.check({ sessionId, safety, result });

/** Prints how the checks do on a preview. It fails unless every check that passes now is known to pass then. */
export async function checkPreview(global: GlobalOptions, target: Target, request: RestoreRequest, preview: Planned) {
  if (!changesAnything(preview)) say(nothingToChange(preview));
  sayRemarks(preview);
  say('Running the checks in a scratch folder…');
  const checks = await tryChecks(target, preview);
  const against = checks.filter(isAgainst);
  const outputs = against.map(({ name, outcome, output }) => {
    const heading = colored('bold', `${oneLine(name)}${outcome === 'timed-out' ? ' (timed out)' : ''}:`);
    return `${heading}\n${output || '(no output)'}\n`;
  });
  const kept = keepsLaterWork(preview) ? ', with the later work kept' : '';
  const state = preview.changes.length === 0 ? ' on the files as they are' : ` ${stateAfter(request)}${kept}`;
  print(global, { ...preview, checks }, [...outputs, ...verdicts(checks, state)].join('\n'));
  if (against.length > 0) throw new Refusal('Nothing was changed.');
  say('Nothing was changed.');
}

/** Prints how the checks do on each way out that needs no agent, and then fails, since the restore itself conflicts. */
export async function checkWays(
  global: GlobalOptions,
  target: Target,
  conflict: Conflicted,
  ways: Way[],
  force?: boolean,
) {
  const { api, sessionId } = target;
  say(`${describeConflict(conflict)}\nRunning the checks on each way out, in a scratch folder…`);
  const byResult = new Map<string, TriedCheck[]>();
  const tried = [];
  const lines = [];
  for (const way of ways) {
    if (!way.choices) continue;
    const preview = await api.snapshots.restore({ sessionId, ...way.choices, dryRun: true, force });
    let checks: TriedCheck[] = [];
    let finding = 'still conflicts';
    if (preview.status === 'refused') finding = `is refused: ${oneLine(refusalOf(preview).message, 1000)}`;
    else if (preview.status !== 'conflict') {
      checks = byResult.get(preview.result) ?? (await tryChecks(target, preview));
      byResult.set(preview.result, checks);
      finding = [...(changesAnything(preview) ? [] : ['changes nothing']), ...verdicts(checks, '')].join('; ');
    }
    tried.push({ way: way.way, command: way.command, status: preview.status, checks });
    lines.push(`${describeWay(way)}\n  ${finding}`);
  }
  print(global, { ...conflict, checks: [], ways: tried }, lines.join('\n'));
  const byAgent = ways.find(({ choices }) => !choices);
  throw new Refusal(byAgent ? `To check an agent's resolution:\n  ${byAgent.command} --check` : 'Nothing was changed.');
}
