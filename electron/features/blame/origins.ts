import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import type { FileOrigins, LineOrigin } from '../../../shared/blame';
import { megabytes } from '../../../shared/limits';
import { count } from '../../../shared/words';
import { toText, type BytePath } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import { UserGit } from '../../git';
import { findCheckout } from '../../projects';
import type { Core } from '../../sessions';
import { reviewHistoryOf } from '../review';
import { stampsOf } from './added-lines';
import { landedOrigins, type CommittedLine, type Writer } from './landed-origins';
import { digestOf, turnOf } from './match';
import { recordsWritten } from './record';
import { writerOf } from './writer';

const LARGEST_FILE = 8 * 1024 * 1024;

export async function findOrigins(core: Core, given: string, only?: number): Promise<FileOrigins> {
  const file = await realpath(given).catch(() => given);
  const stats = await stat(file).catch(() => null);
  if (!stats?.isFile()) throw new Refusal(`${given} is not a file.`);
  if (stats.size > LARGEST_FILE) throw new Refusal(`${given} is over the limit of ${megabytes(LARGEST_FILE)}.`);
  const texts = (await readFile(file, 'latin1')).match(/[^\n]*\n|[^\n]+/g) ?? [];
  if (only && only > texts.length) throw new Refusal(`${given} has only ${count(texts.length, 'line')}.`);

  const { checkout } = await findCheckout(path.dirname(file));
  const [git, name] = [UserGit.in(checkout), path.relative(checkout, file).replaceAll(path.sep, '/')];
  await recordsWritten();
  const [committed, unlanded] = [await gitBlame(git, name, only), await unlandedOrigins(core, git, name, texts)];
  const landed = landedOrigins(core, git);
  const origins = new Map<string, LineOrigin>();
  const lines: (string | null)[] = [];
  for (const line of only ? [only] : texts.map((_, index) => index + 1)) {
    const one = committed.get(line);
    const writer = unlanded(line, one?.commit) ?? (one && (await landed(one)));
    const key = writer ? `${writer.session.row.id} ${writer.turn}` : null;
    if (writer && key && !origins.has(key)) origins.set(key, writerOf(core.sessions, writer.session, writer.turn));
    lines.push(key);
  }
  const keys = [...origins.keys()];
  return { origins: [...origins.values()], lines: lines.map((key) => (key === null ? null : keys.indexOf(key))) };
}

/** By line number, the lines that a commit has. */
async function gitBlame(git: UserGit, name: string, only?: number) {
  const args = ['-c', 'core.quotePath=false', 'blame', '--line-porcelain', '--no-textconv', '--ignore-revs-file='];
  const range = only ? [`-L${only},${only}`] : [];
  // Git has no blame for a file that no commit has.
  const { output } = await git.run([...args, ...range, '--', name], { expect: [0, 128] });
  const entry = /(?:^|\n)(\w{40,}) (\d+) (\d+)[^]*?\nfilename ([^\n]*)\n\t([^\n]*)/g;
  const lines = new Map<number, CommittedLine>();
  for (const [, commit = '', line, now, file = '', text = ''] of output.toString('latin1').matchAll(entry)) {
    if (/^0+$/.test(commit)) continue;
    lines.set(Number(now), {
      commit,
      stamp: '',
      path: toText(file as BytePath),
      line: Number(line),
      digest: digestOf(text),
    });
  }
  // Blame's own authors have been through the mail map.
  const stamps = await stampsOf(git, ['--no-walk'], [...new Set([...lines.values()].map(({ commit }) => commit))]);
  for (const one of lines.values()) one.stamp = stamps.get(one.commit) ?? '';
  return lines;
}

/** In a session's folder, its own history tells the lines that no commit has, or only one that the base lacks. */
async function unlandedOrigins({ sessions }: Core, git: UserGit, name: string, texts: string[]) {
  const written: (Writer & { commits: Set<string> })[] = [];
  for (const session of sessions.where({ cwd: git.cwd, expired: false, folderGone: false })) {
    if (session.watching) await session.lookAtFolder();
    const { blob, wrote } = await (await reviewHistoryOf(session).blamer())(name);
    // A closed session's folder may have changed since its last snapshot.
    if (!blob || (await (await session.store()).lines(blob)).join('') !== texts.join('')) continue;
    const { baseCommit, baseBranch, ownWorktree } = session.row;
    const others = [baseCommit, ...(ownWorktree && baseBranch ? [baseBranch] : []), '--remotes'];
    const commits = new Set(await git.lines(['rev-list', '--ignore-missing', 'HEAD', '--not', ...others, '--']));
    wrote.map(turnOf).forEach((turn, index) => turn && (written[index + 1] = { session, turn, commits }));
  }
  return (line: number, commit: string | undefined) => {
    const writer = written[line];
    return writer && (!commit || writer.commits.has(commit)) ? writer : null;
  };
}
