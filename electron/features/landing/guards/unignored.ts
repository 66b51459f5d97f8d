// What was only in ignored files may be a secret. Only content counts, so it is all one whether it was moved, copied,
// linked or typed into what lands, and in which session of the project.
import { join } from 'node:path';
import type { Unignored } from '../../../../shared/landing';
import { statOf, toBytes, toText, type BytePath } from '../../../base/byte-paths';
import type { UserGit } from '../../../git';
import { isLockfile, isNamedAsSettings } from '../../../snapshots';
import { listIgnoredIn } from '../../../turns';
import { readBlobs } from '../repository/blobs';
import { listTree, type Version } from '../repository/trees';
import { allKeysIn, isBinary } from '../secrets/fingerprints';
import { linesBefore, Matcher, type Match } from '../secrets/matcher';
import { fileReader, readerOf } from '../secrets/reader';
import { recordIgnored, recordIgnoredOfCheckout } from '../secrets/record';
import { ignoredContentsOf } from '../secrets/rows';
import { findInIgnoredData, keysOfFile, keysOfSettings } from '../secrets/search';
import type { LandingContext } from '../work/context';

/** More than the forges accept in a push. */
const LARGEST_READ = 128 << 20;
/** A file is named once, with its first key that the branch lacks. */
const MOST_KEYS_OF_A_FILE = 20;
const LFS_POINTER = /^version https:\/\/git-lfs[^]{0,200}\nsize (\d+)\n/;
/** It is made to repeat the lines of ignored settings, without their keys. */
const TEMPLATE = /[._-](example|sample|template|dist)(\.\w+)?$/i;

type Suspect = Match & { blob: string };

export interface Published {
  /** The versions that new commits get. */
  files: [BytePath, Version][];
  /** The commit that those go on, which may bring others along. */
  start: string;
  /** What the branch and its base have already. */
  tips: string[];
}

/** Those of `texts` that no file of `tips` holds. */
async function newAmong(git: UserGit, tips: string[], texts: string[]): Promise<string[]> {
  const args = ['grep', '--fixed-strings', '--no-color', '--no-line-number', '--no-column', '-I', '-h', '-f', '-'];
  const input = Buffer.from(texts.join('\n'), 'latin1');
  const { output } = await git.with({ LC_ALL: 'C' }).run([...args, ...tips, '--'], { input, expect: [0, 1] });
  return texts.filter((text) => !output.includes(text, 0, 'latin1'));
}

/** The keys that only a search of ignored data finds. `holders` has the blobs of each key, and `paths` those of each blob. */
async function searchedFor(
  context: LandingContext,
  tips: string[],
  holders: Map<string, string[]>,
  paths: Map<string, string[]>,
) {
  const { git } = context;
  const pathOf = (key: string) => paths.get(holders.get(key)![0]!)!.at(-1)!;
  const places = new Map([...holders.keys()].map((key) => [key, pathOf(key)]));
  // The search can be long, and most files had their keys before, or name a commit.
  const names = [...new Set(places.values())].filter((path) => !path.includes('\n'));
  const earlier = tips.flatMap((tip) => names.map((path) => `${tip}:${path}`));
  for await (const { content } of readBlobs(git, earlier, LARGEST_READ))
    for (const key of content ? await keysOfFile(readerOf(content)) : []) places.delete(key);
  const ids = [...places.keys()].filter((key) => /^[0-9a-f]+$/.test(key));
  for (const [at, commit] of (ids.length > 0 ? await git.resolveAll(ids) : []).entries())
    if (commit) places.delete(ids[at]!);

  const sources = await findInIgnoredData(context, places);
  const keysOf = new Map<string, string[]>();
  for (const key of sources.keys()) {
    for (const blob of holders.get(key)!)
      keysOf
        .set(blob, keysOf.get(blob) ?? [])
        .get(blob)!
        .push(key);
  }
  const suspects: Suspect[] = [];
  for await (const { blob, content } of readBlobs(git, [...keysOf.keys()], LARGEST_READ)) {
    const text = content!.toString('latin1');
    for (const key of keysOf.get(blob)!.slice(0, MOST_KEYS_OF_A_FILE))
      suspects.push({
        blob,
        from: sources.get(key)!,
        texts: [key],
        least: 1,
        ...(!isBinary(text) && { line: linesBefore(text, text.indexOf(key)) + 1 }),
      });
  }
  return suspects;
}

export async function findUnignored(context: LandingContext, { files, start, tips }: Published): Promise<Unignored[]> {
  const { git, main, session } = context;
  if (session.row.latest) await recordIgnored(session, session.row.latest, true);
  if (session.row.ownWorktree) await recordIgnoredOfCheckout(session, await listIgnoredIn(main));

  const paths = new Map<string, string[]>();
  const add = (blob: string, path: string) => paths.set(blob, [...(paths.get(blob) ?? []), path]);
  for (const line of await git.lines(['rev-list', '--objects', start, '--not', ...tips, '--'])) {
    const at = line.indexOf(' ');
    if (at > 0) add(line.slice(0, at), line.slice(at + 1));
  }
  for (const [path, version] of files) if (version) add(version.blob, toText(path));

  const matcher = new Matcher(ignoredContentsOf(session), () => keysOfSettings(session, main, context.signal));
  const suspects: Suspect[] = [];
  const holders = new Map<string, string[]>();
  for await (const { blob, size, content } of readBlobs(git, [...paths.keys()], LARGEST_READ)) {
    const lfsSize = LFS_POINTER.exec(content?.toString('latin1', 0, 400) ?? '')?.[1];
    const file = join(session.row.cwd, paths.get(blob)!.at(-1)!);
    const keys = new Set<string>();
    const noteKeys = (text: string) => allKeysIn(text).forEach((key) => keys.add(key));
    // The worktree has what a pointer stands for. Without one, only the size is left to go by.
    const matches =
      content && !lfsSize
        ? await matcher.inFile(readerOf(content), isLockfile(file) ? undefined : noteKeys)
        : statOf(file)?.size === Number(lfsSize ?? size)
          ? await matcher.inFile(fileReader(file, Number(lfsSize ?? size)))
          : matcher.bySize(Number(lfsSize ?? size));
    for (const one of matches) suspects.push({ ...one, blob });
    for (const key of keys) holders.set(key, [...(holders.get(key) ?? []), blob]);
  }
  suspects.push(...(await searchedFor(context, tips, holders, paths)));
  // Turnwise hides keys in the messages that it drafts. Those of the session's own commits are pushed as they are.
  const log = await git.text(['log', '-z', '--no-show-signature', '--format=%h %B', start, '--not', ...tips, '--']);
  for (const entry of log.split('\0')) {
    const commit = entry.split(' ', 1)[0]!;
    add(commit, `message of ${commit}`);
    for (const { from, text } of matcher.keysIn(entry)) suspects.push({ from, texts: [text], least: 1, blob: commit });
  }
  if (suspects.length === 0) return [];

  const texts = [...new Set(suspects.flatMap((one) => one.texts))];
  const fresh = new Set(texts.length > 0 ? await newAmong(git, tips, texts) : []);
  const trees = await Promise.all(tips.map((tip) => listTree(git, tip)));
  const held = new Set(trees.flatMap((tree) => [...tree.values()].map((version) => version?.blob)));
  const found = new Map<string, Unignored>();
  for (const { blob, from, texts, least, line } of suspects) {
    if (held.has(blob) || texts.filter((text) => fresh.has(text)).length < least) continue;
    // An ignored file lands under its own name only after `git add`. That may have been `--all`, so its keys still count.
    for (const path of paths.get(blob)!.filter((one) => one !== from || least === 1))
      if (!found.get(path)?.from && !(least > 1 && TEMPLATE.test(path) && from && isNamedAsSettings(toBytes(from))))
        found.set(path, { path, from, ...(line && { line }) });
  }
  return [...found.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
