import { Option, type Command } from 'commander';
import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../../package.json';
import { appUrl } from '../../../shared/transport';
import { count } from '../../../shared/words';
import { connect } from '../../client';
import { dataFolder, type DataFolder } from '../../data-folder';
import { damageNotice } from '../../db/notice';
import { TOO_LATE, within } from '../../deadline';
import { readEndpoint } from '../../endpoint-file';
import { retireOtherVersion, stopEngine } from '../../engine-control';
import { port } from '../arguments';
import { confirmReplace, sayDamage, withEngine } from '../engine-client';
import { listEntry, print, printable, say, table } from '../output';
import { serve, serveUntilUnused } from '../serve';
import type { GlobalOptions } from '../target';

/** A session that is stuck must not keep `stop` from working. */
const LISTING_MS = 10_000;
const SLOW_STOP_MS = 8000;
const POLL_MS = 100;

export function addEngineCommands(program: Command, global: GlobalOptions): void {
  program
    .command('serve')
    .description("run the engine in the foreground, and print the app's URL")
    .option('--port <n>', 'the port to listen on (default: the last one, or else any free one)', port)
    .option('--until-unused', 'exit once there is no client and no live terminal')
    .addOption(new Option('--for-app').hideHelp())
    .action(async (options: { port?: number; untilUnused?: boolean; forApp?: boolean }) => {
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
      const engine = await readEndpoint(dataFolder().endpoint);
      const client = engine?.version === version ? await connect(dataFolder()) : null;
      const sessions = client ? await within(LISTING_MS, client.api.sessions.list()).catch(() => []) : [];
      for (const { name, queue } of sessions === TOO_LATE ? [] : sessions) {
        for (const { text } of queue) say(`Not yet delivered to "${name}": ${text}`);
      }
      const stopped = await stopAndTell(dataFolder());
      say(stopped ? 'The engine has stopped.' : 'No engine is running.');
      print(global, { stopped });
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
    .action(({ dryRun = false }) =>
      withEngine(async (api) => {
        const result = await api.snapshots.sweep({ dryRun });
        const expired = (await api.sessions.list()).filter(({ id }) => result.expired.includes(id));
        print(global, result, expired.map(({ id, name }) => listEntry(`${id}  ${name}`)).join('\n'));
        const what = `The snapshots of ${count(expired.length, 'session')}`;
        say(
          dryRun ? `${what} would expire.` : `${what} expired. ${(result.freedBytes / 2 ** 20).toFixed(1)} MB freed.`,
        );
      }),
    );
}

/** The engine finishes what it is writing, however long a hook or a filter takes over that. */
async function stopAndTell(data: DataFolder): Promise<boolean> {
  const { isLocked } = await import('../../engine-lock');
  // An engine that is starting, or already stopping, holds the lock but has no endpoint.
  for (let waited = false; ; waited = true, await delay(POLL_MS)) {
    const engine = await readEndpoint(data.endpoint);
    const stopping = Promise.resolve(!!engine && stopEngine(engine));
    if ((await within(SLOW_STOP_MS, stopping)) === TOO_LATE) {
      say(`Still waiting for the engine, process ${engine?.pid}. If you kill it, the next start settles its work.`);
    }
    if (await stopping) return true;
    if (!isLocked(data.lock)) return waited;
    if (!waited) say('Waiting for an engine that is starting or stopping.');
  }
}
