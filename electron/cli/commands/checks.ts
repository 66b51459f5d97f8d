import { Argument, type Command } from 'commander';
import path from 'node:path';
import {
  CHANGED_TESTS,
  changedTestsText,
  failed,
  notSetUpText,
  otherCommands,
  type ChangedTests,
  type Check,
  type CheckResult,
  type Gate,
  type ProjectConfig,
} from '../../../shared/checks';
import type { Api } from '../../../shared/contract';
import { Refusal } from '../../base/refusal';
import { withEngine } from '../common/engine-client';
import { colored, oneLine, print, printable, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';
import { refuseToAgents } from '../common/users-only';

/** Acts on the project of `--session`, or else on that of the current folder, which needs no session. */
function withProject<T>(global: GlobalOptions, act: (api: Api, projectId: string) => Promise<T>): Promise<T> {
  if (global.session !== undefined) return withSession(global, ({ api, session }) => act(api, session.projectId));
  return withEngine(async (api) => act(api, (await api.projects.add({ folder: path.resolve() })).id));
}

/** Quoted where a line break or an unseen character could hide part of it. */
const whole = (command: string) =>
  /\p{C}/u.test(command)
    ? JSON.stringify(command).replace(/\p{C}/gu, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`)
    : command;

const checkLines = (checks: Pick<Check, 'name' | 'run'>[]) =>
  checks.map(({ name, run }) => `${oneLine(name)}: ${whole(run)}`);

const commandLines = (config: ProjectConfig) => checkLines([...otherCommands(config), ...config.checks]).join('\n');

function describeGate({ on, blocks, stopped }: Gate) {
  if (stopped) return `The gate has stopped. ${stopped} Your next prompt starts it again.`;
  return `The gate is ${on ? 'on' : 'off'}${blocks ? `, at block ${blocks}` : ''}.`;
}

type CheckFlag = 'last' | 'suggest' | 'adopt' | 'acceptTests';

export function addCheckCommands(program: Command, global: GlobalOptions): void {
  program
    .command('trust')
    .description("allow the commands now in the project's .turnwise.json")
    .option('--dry-run', 'only show them')
    .action(({ dryRun }: { dryRun?: boolean }) =>
      withProject(global, async (api, projectId) => {
        if (!dryRun) refuseToAgents('trust commands');
        const seen = await api.checks.config({ projectId });
        if (seen.problem) throw new Refusal(seen.problem);
        const config = dryRun ? seen : await api.checks.trust({ projectId, fingerprint: seen.fingerprint });
        print(global, config, commandLines(config));
        say(dryRun ? `${config.file} is ${config.status}.` : `Trusted ${config.file}, until its commands change.`);
      }),
    );

  program
    .command('check')
    .description('run the checks now; exit 1 if one fails')
    .option('--last', 'show the last results, after any run that is under way, and start none')
    .option('--suggest', "list the checks that the project's files point to, and run nothing")
    .option('--adopt', 'add those to .turnwise.json, and run nothing')
    .option('--accept-tests', 'accept the changed tests with which the checks pass, and run nothing')
    .action(({ last, suggest, adopt, acceptTests }: Partial<Record<CheckFlag, boolean>>) => {
      if (acceptTests) return withSession(global, (target) => accept(global, target));
      if (suggest || adopt) return withProject(global, (api, projectId) => offer(global, api, projectId, adopt));
      return withSession(global, (target) => check(global, target, last));
    });

  program
    .command('gate')
    .description("turn on or off the gate, which sends a failing check back to the session's agent")
    .addArgument(new Argument('[state]', 'without it, show the gate').choices(['on', 'off']))
    .action((state?: 'on' | 'off') =>
      withSession(global, async ({ api, session, sessionId }) => {
        if (state === 'off') refuseToAgents('turn the gate off');
        const gate = state ? await api.checks.setGate({ sessionId, on: state === 'on' }) : session.gate;
        print(global, gate, printable(describeGate(gate)));
      }),
    );
}

async function offer(global: GlobalOptions, api: Api, projectId: string, adopt?: boolean) {
  if (adopt) refuseToAgents('add checks');
  const checks = await api.checks.suggest({ projectId });
  if (checks.length === 0) {
    throw new Refusal('No package.json, Makefile, Cargo.toml, go.mod or pyproject.toml here points to a check.');
  }
  const config = adopt ? await api.checks.adopt({ projectId, names: checks.map(({ name }) => name) }) : null;
  print(global, checks, checkLines(checks).join('\n'));
  if (!config) return say('`turnwise check --adopt` adds these.');
  const allow = config.status === 'trusted' ? '' : ', and allow its commands with `turnwise trust`';
  say(`Added to ${config.file}. Commit it${allow}.`);
}

async function accept(global: GlobalOptions, { api, sessionId }: Target) {
  refuseToAgents('accept changed tests');
  const { changedTests } = await settledState(api, sessionId);
  if (!changedTests) throw new Refusal('No pass rests on changed tests. `turnwise check` says how the files do now.');
  await api.checks.acceptTests({ sessionId, id: changedTests.id });
  print(global, changedTests.files, printable(`Accepted the changes to ${changedTests.files.join(', ')}.`));
}

async function check(global: GlobalOptions, { api, session, sessionId }: Target, last?: boolean) {
  const { projectId } = session;
  const config = await api.checks.config({ projectId });
  const ideas = config.checks.length === 0 && !config.problem ? await api.checks.suggest({ projectId }) : [];
  if (ideas.length > 0) {
    const lines = checkLines(ideas).map((line) => `  ${line}`);
    throw new Refusal([`${config.file} has no checks. \`turnwise check --adopt\` adds these:`, ...lines].join('\n'));
  }
  if (!last)
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void api.checks.cancel({ sessionId }));
  if (!last) await api.checks.run({ sessionId });
  const { results: brief, changedTests, verdict } = await settledState(api, sessionId);
  const results = await Promise.all(brief.map(({ n }) => api.checks.result({ sessionId, n })));
  const failures = results.filter(failed);
  const outputs = failures.map(
    ({ run, output }) => `${colored('bold', `$ ${whole(run)}`)}\n${printable(output) || '(no output)'}\n`,
  );
  const summary = table(
    ['CHECK', 'RESULT', 'EXIT', 'TIME', 'COMMAND'],
    results.map((result) => rowOf(result, changedTests)),
  );
  const marked = results.map((result) => ({ ...result, changedTests: markOf(result, changedTests) }));
  print(global, marked, results.length > 0 ? [...outputs, summary].join('\n') : '');

  const names = (some: { name: string }[]) => some.map(({ name }) => name).join(', ');
  const stale = results.filter((result) => result.stale);
  const missing = config.checks.filter(({ name }) => !results.some((result) => result.name === name));
  if (stale.length > 0 && session.state === 'closed')
    throw new Refusal('The session is closed, so its files are not watched for changes.');
  if (stale.length > 0) throw new Refusal(`Stale, since the files or the command changed: ${names(stale)}.`);
  if (verdict === 'not-set-up') throw new Refusal(`${notSetUpText(results)} Try \`turnwise setup\`.`);
  if (failures.length > 0) throw new Refusal(`Failed: ${names(failures)}.`);
  if (missing.length > 0) throw new Refusal(`Not run yet: ${names(missing)}.`);
  if (results.length === 0) throw new Refusal(config.problem ?? `${config.file} has no checks.`);
  if (verdict === 'unchecked')
    throw new Refusal('Tests have changed, and the checks have not run with them as they were.');
  if (changedTests) say(`${changedTestsText(changedTests)} If that is right, run \`turnwise check --accept-tests\`.`);
}

async function settledState(api: Api, sessionId: string) {
  let told = false;
  for await (const state of await api.checks.watch({ sessionId })) {
    if (state.verdict !== 'running') return state;
    if (!told) say('Waiting for the running checks…');
    told = true;
  }
  throw new Refusal('Turnwise has stopped.');
}

const markOf = ({ name }: Pick<CheckResult, 'name'>, changedTests: ChangedTests | null) =>
  changedTests?.checks.includes(name) ? changedTests.verdict : null;

function resultText({ name, outcome, stale, notFound }: CheckResult, changedTests: ChangedTests | null) {
  const mark = markOf({ name }, changedTests);
  return stale ? `stale (${outcome})` : notFound ? 'not found' : mark ? CHANGED_TESTS[mark] : outcome;
}

const rowOf = (result: CheckResult, changedTests: ChangedTests | null) => [
  result.name,
  resultText(result, changedTests),
  String(result.exitCode ?? ''),
  `${(result.durationMs / 1000).toFixed(1)} s`,
  result.run,
];
