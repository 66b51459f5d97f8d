import { Option, type Command } from 'commander';
import { describeOnlyCopies } from '../../../shared/closing';
import type { Api } from '../../../shared/contract';
import { appUrl } from '../../../shared/transport';
import { count } from '../../../shared/words';
import { dataFolder } from '../../base/data-folder';
import { currentFolder } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { STARTED_IN_VARIABLE } from '../../base/variables';
import { retireOtherVersion } from '../../client';
import { damageNotice } from '../../db';
import { port } from '../common/arguments';
import { confirmReplace, sayDamage, withEngine } from '../common/engine-client';
import { listEntry, print, printable, say } from '../common/output';
import { serve, serveUntilUnused } from '../common/serve';
import { table } from '../common/table';
import { withSession, type GlobalOptions } from '../common/target';

export function addEngineCommands(program: Command, global: GlobalOptions): void {
  program
    .command('serve')
    .description("run the engine in the foreground, and print the app's URL")
    .option('--port <n>', 'the port to listen on (default: the last one, or else any free one)', port)
    .option('--until-unused', 'exit once there is no client, no live terminal and no running check')
    .addOption(new Option('--for-app').hideHelp())
    .addOption(new Option('--for-command').hideHelp())
    .action(async (options: { port?: number; untilUnused?: boolean; forApp?: boolean; forCommand?: boolean }) => {
      if (!options.forApp) process.env[STARTED_IN_VARIABLE] = currentFolder();
      await retireOtherVersion(dataFolder(), confirmReplace);
      const engine = await (options.untilUnused ? serveUntilUnused : serve)(options);
      sayDamage();
      print(global, { url: appUrl(engine.endpoint) }, appUrl(engine.endpoint));
      await engine.stopped;
    });

  program
    .command('stop')
    .description('stop the engine and its agents; sessions stay open')
    .action(async () => {
      // Loaded late, since it needs the database's library.
      const { stopAndTell } = await import('../common/stop');
      const { stopped, unsaved } = await stopAndTell(dataFolder());
      print(global, { stopped, ...(unsaved > 0 && { unsaved }) });
      if (unsaved > 0) process.exitCode = 1;
    });

  program
    .command('doctor')
    .description('report git, each agent, and how its turns are detected')
    .action(async () => {
      const report = await withEngine((api) => api.engine.doctor());
      const rows = report.agents.map(({ id, version, signals, path, install }) => {
        const where = path ?? `not found${install ? `; install with: ${install}` : ''}`;
        return [id, version ?? '-', signals, where];
      });
      const { log } = dataFolder(report.dataFolder);
      const lines = [
        `Turnwise ${report.version}, data in ${printable(report.dataFolder)}`,
        `Log: ${printable(log)}`,
        `git ${report.git.version ?? 'not found'}`,
        '',
        table(['AGENT', 'VERSION', 'TURNS', 'PATH'], rows),
      ];
      print(global, { ...report, log }, lines.join('\n'));
      // Every command has already given the notice of a damaged database.
      report.problems.filter((problem) => problem !== damageNotice(dataFolder())).forEach(say);
      if (report.problems.length > 0) process.exitCode = 1;
    });

  program
    .command('gc')
    .description('expire the snapshots that are due, and free their disk space')
    .option('--dry-run', 'only say what would expire')
    .option('--force', 'with --session: expire that closed session now, and delete what only it holds')
    .action(({ dryRun = false, force = false }) => {
      if (!force) return withEngine((api) => collect(api, global, { dryRun }));
      if (!global.session) throw new Refusal('Name the session to let go, with --session. Nothing was deleted.');
      return withSession(global, ({ api, sessionId }) => collect(api, global, { dryRun, discard: sessionId }));
    });
}

async function collect(api: Api, global: GlobalOptions, request: { dryRun: boolean; discard?: string }) {
  const result = await api.snapshots.sweep(request);
  const sessions = await api.sessions.list();
  const expired = sessions.filter(({ id }) => result.expired.includes(id));
  print(global, result, expired.map(({ id, name }) => listEntry(`${id}  ${name}`)).join('\n'));
  for (const kept of result.kept) {
    const session = sessions.find(({ id, state }) => id === kept.id && state === 'closed');
    if (!session) continue;
    const where = kept.setAside.length > 0 ? ` What is set aside is in ${printable(kept.folder)}.` : '';
    const why = `${describeOnlyCopies(kept)}${where}`;
    if (request.discard) say(`"${session.name}" would go, with all that it holds. ${why}`);
    else say(`"${session.name}" is kept back. ${why} To let it go: turnwise gc --force --session ${session.id}`);
  }
  if (request.dryRun && request.discard && result.kept.length > 0) return;
  const what = `The snapshots of ${count(expired.length, 'session')}`;
  const freed = `${(result.freedBytes / 2 ** 20).toFixed(1)} MB freed.`;
  say(request.dryRun ? `${what} would expire.` : `${what} expired. ${freed}`);
}
