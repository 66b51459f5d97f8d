import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { newWorld, startWorld } from '../../../e2e/support/world';

const FILES = { 'src/cart.ts': 'cart\n', 'src/tax.ts': 'tax\n', 'src/mail.ts': 'mail\n' };
const CART = 'Where is the cart total computed?';
const MAIL = 'How are receipts mailed to customers?';
const sha = (text) => createHash('sha256').update(text).digest('hex');

function memoryOf(turnwise) {
  const run = (cwd, ...args) => turnwise.run(['memory', ...args], cwd);
  return {
    run,
    json: (cwd, ...args) => turnwise.json(['memory', ...args], cwd),
    chart: (cwd, question, files, details = '') =>
      turnwise.json(['memory', 'chart', question, '--files', files, '--details', details], cwd),
    ask: async (cwd, question) =>
      (await run(cwd, 'ask', question)).stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    inFolder: (...parts) => path.join(turnwise.data.memory, readdirSync(turnwise.data.memory)[0], ...parts),
  };
}

function twoCheckouts() {
  const turnwise = newWorld();
  const main = turnwise.repository(FILES);
  const other = path.join(turnwise.home, 'other');
  git(main, 'worktree', 'add', other);
  return { turnwise, main, other, ...memoryOf(turnwise) };
}

test('a chart answers wherever its files are the same, with no engine, and each checkout keeps its own version @slow', async () => {
  const { turnwise, main, other, run, json, chart, ask } = twoCheckouts();
  expect(await run(main, 'ask', CART)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('memory chart'),
  });
  const { id } = await chart(path.join(main, 'src'), CART, 'cart.ts, tax.ts', 'First');
  expect(await ask(other, CART)).toEqual([
    { id: sha(CART).slice(0, 8), question: CART, files: ['src/cart.ts', 'src/tax.ts'], details: 'First', score: 1 },
  ]);

  writeFiles(other, { 'src/tax.ts': 'tax\r\n' });
  expect(await ask(other, CART)).toEqual([]);
  await chart(other, CART, 'src/tax.ts', 'Other');
  await chart(main, CART, 'src/tax.ts', 'Second');
  expect(await ask(main, 'computing cart totals')).toMatchObject([{ details: 'Second' }]);
  expect(await json(other, 'list')).toMatchObject([
    { details: 'Second', fresh: false, freshIn: [main], recalls: 1, by: 'command line' },
    { details: 'Other', fresh: true, freshIn: [other], recalls: 0 },
  ]);

  expect(await json(main, 'unchart', id)).toMatchObject([{ details: 'Second' }]);
  await chart(main, MAIL, 'src/mail.ts', 'Both');
  await chart(other, MAIL, 'src/mail.ts,src/tax.ts', 'Only there');
  expect([await ask(main, MAIL), await ask(other, MAIL)]).toMatchObject([
    [{ details: 'Both' }],
    [{ details: 'Only there' }],
  ]);
  expect(await json(main, 'bust', 'src/ta')).toEqual([]);
  expect(await json(main, 'bust', 'src/tax.ts')).toHaveLength(2);
  expect(existsSync(turnwise.data.database)).toBe(false);
});

test('a stale chart answers again after an undo, and is deleted once no checkout or turn matches it @slow', async () => {
  const { turnwise, api, open, repository, project } = await startWorld(FILES);
  const { json, chart, ask } = memoryOf(turnwise);
  const session = await open();
  symlinkSync('src', path.join(session.cwd, 'link'));
  await session.turn({ 'src/cart.ts': 'second\n' });
  await chart(session.cwd, CART, 'link/cart.ts');
  await session.turn(() => {
    writeFiles(session.cwd, { 'src/cart.ts': 'third\n', 'src/mail.ts': 'for a moment\n' });
  });
  writeFiles(repository, { 'src/mail.ts': 'in no turn\n' });
  await chart(repository, MAIL, 'src/mail.ts');
  git(repository, 'checkout', '.');

  expect(await ask(session.cwd, CART)).toEqual([]);
  expect(await json(repository, 'prune')).toMatchObject([{ question: MAIL }]);
  await session.restore({ kind: 'undo', turn: 2 });
  expect(await ask(session.cwd, CART)).toHaveLength(1);

  await session.restore({ kind: 'oops' });
  await api.sessions.close(session);
  expect(await json(repository, 'prune')).toEqual([]);
  await api.snapshots.sweep({ early: project.id });
  expect(await json(repository, 'list')).toHaveLength(1);

  const record = path.join(turnwise.data.memory, readdirSync(turnwise.data.memory)[0], 'stale.json');
  const age = () => writeFileSync(record, readFileSync(record, 'utf8').replace(/:\d+/, ':1'));
  // The wait begins anew once the chart has been true again.
  age();
  writeFiles(repository, { 'link/cart.ts': 'second\n' });
  await api.snapshots.sweep({});
  rmSync(path.join(repository, 'link'), { recursive: true });
  await api.snapshots.sweep({});
  expect(await json(repository, 'list')).toHaveLength(1);
  age();
  await api.snapshots.sweep({});
  expect(await json(repository, 'list')).toEqual([]);
});

test('a chart that is true only in a stash is kept until that is dropped @slow', async () => {
  const { main, run, chart } = twoCheckouts();
  writeFiles(main, { 'src/cart.ts': 'edited\n', 'src/new.ts': 'untracked\n' });
  await chart(main, CART, 'src/cart.ts,src/new.ts');
  git(main, 'stash', '--include-untracked');
  writeFiles(main, { 'src/tax.ts': 'a later stash\n' });
  git(main, 'stash');
  expect((await run(main, 'prune')).stdout).not.toContain(CART);
  git(main, 'stash', 'clear');
  expect((await run(main, 'prune')).stdout).toContain(CART);
});

test('a chart that is true only on a branch is kept until that branch is deleted @slow', async () => {
  const { main, run, chart, ask } = twoCheckouts();
  git(main, 'switch', '--create', 'tax');
  writeFiles(main, { 'src/cart.ts': 'with tax\n' });
  git(main, 'commit', '--all', '--message=Tax');
  await chart(main, CART, 'src/cart.ts,src/tax.ts');
  git(main, 'switch', 'main');
  await run(main, 'prune');
  git(main, 'switch', 'tax');
  expect(await ask(main, CART)).toHaveLength(1);

  git(main, 'switch', 'main');
  git(main, 'branch', '--delete', '--force', 'tax');
  expect((await run(main, 'prune')).stdout).toContain(CART);
});

test('the files are the truth: the index is rebuilt, and a damaged chart is reported, skipped and kept @slow', async () => {
  const { main, run, chart, ask, inFolder } = twoCheckouts();
  const { key } = await chart(main, CART, 'src/cart.ts,src/tax.ts');
  await chart(main, MAIL, 'src/mail.ts');
  rmSync(inFolder('index.db'));
  expect(await ask(main, CART)).toHaveLength(1);
  writeFileSync(inFolder('index.db'), 'not a database'.repeat(500));
  expect(await ask(main, CART)).toHaveLength(1);

  const file = inFolder('charts', `${key}.md`);
  const text = readFileSync(file, 'utf8');
  writeFileSync(file, text.slice(0, 60));
  const reported = expect.stringContaining(`Skipped ${file}: It has no front matter`);
  expect(await run(main, 'ask', CART)).toMatchObject({ code: 1, stderr: reported });
  expect(await run(main, 'ask', MAIL)).toMatchObject({ code: 0, stderr: reported });
  writeFileSync(file, `\ufeff\r\n${text.replaceAll('\n', '\r\n')}`);
  expect(await run(main, 'ask', CART)).toMatchObject({ code: 0, stderr: '' });

  const misnamed = expect.stringContaining('edited, cut short or copied');
  writeFileSync(inFolder('charts', 'copy.md'), text);
  expect(await run(main, 'list')).toMatchObject({ stdout: expect.stringMatching(/^(.+\n){3}$/), stderr: misnamed });
  await run(main, 'unchart', 'copy.md');
  writeFileSync(file, text.replace(/ {2}src\/tax.*\n/, ''));
  expect(await run(main, 'ask', CART)).toMatchObject({ code: 1, stderr: misnamed });
  expect(await run(main, 'unchart', key)).toMatchObject({ code: 0, stderr: `Removed the damaged file ${file}.\n` });
  expect(readdirSync(inFolder('charts'))).toHaveLength(1);
});

test('twenty charting at once lose nothing @slow', async () => {
  const { main, other, json, chart } = twoCheckouts();
  const questions = Array.from({ length: 20 }, (_, n) => (n < 16 ? `Where is feature${n}?` : CART));
  await Promise.all(questions.map((question, n) => chart(n % 2 ? main : other, question, 'src/cart.ts', `By ${n}`)));
  expect((await json(main, 'list')).map(({ question }) => question).sort()).toEqual([...new Set(questions)].sort());
});

test('paths outside the checkout are refused, also through links', async () => {
  const { turnwise, main, other, run, chart, ask } = twoCheckouts();
  symlinkSync(other, path.join(main, 'out'));
  symlinkSync('.git/config', path.join(main, 'config'));
  const refusals = {
    config: /git's own/,
    '../other/src/cart.ts': /outside/,
    [path.join(other, 'src/cart.ts')]: /outside/,
    'out/src/cart.ts': /outside/,
    '.git/config': /not a path within/,
    src: /not a file/,
    'none.ts': /no file/,
  };
  for (const [file, cause] of Object.entries(refusals)) {
    expect(await run(main, 'chart', CART, '--files', file)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
  }
  await chart(main, CART, 'src/cart.ts');
  rmSync(path.join(main, 'src'), { recursive: true });
  symlinkSync(path.join(other, 'src'), path.join(main, 'src'));
  expect(await ask(main, CART)).toEqual([]);
  expect((await run(turnwise.root, 'list')).stderr).toMatch(/is in none\. Run this inside one\.$/m);
});

test("export deletes the entry of a chart that was removed, and leaves a colleague's", async () => {
  const { main, json, chart, ask } = twoCheckouts();
  const { id } = await chart(main, CART, 'src/cart.ts');
  await json(main, 'export');
  const entry = readFileSync(path.join(main, '.capn/entries', `${id}.md`), 'utf8');
  writeFiles(main, { '.capn/entries/theirs.md': entry.replace(CART, MAIL) });
  await json(main, 'unchart', id);
  expect(await json(main, 'export')).toMatchObject({ exported: 0, removed: 1 });
  expect(await json(main, 'import')).toMatchObject({ imported: 1 });
  expect([await ask(main, CART), (await ask(main, MAIL)).length]).toEqual([[], 1]);
});

test("export writes cap'n hook's entries, and import reads them with their own fingerprints", async () => {
  const { main, other, json, chart, ask, turnwise } = twoCheckouts();
  const { id, at } = await chart(main, CART, 'src/cart.ts,src/tax.ts', 'Two lines\n---\nof details');
  await chart(main, MAIL, 'src/mail.ts');
  writeFiles(main, { 'src/mail.ts': 'changed' });
  expect(await json(main, 'export')).toMatchObject({ exported: 1 });
  const entry = readFileSync(path.join(main, '.capn/entries', `${id}.md`), 'utf8');
  expect(entry).toBe(
    `---\ncapn: 1\nid: ${id}\nat: ${at}\nfiles:\n  src/cart.ts: ${sha('cart\n')}\n  src/tax.ts: ${sha('tax\n')}\n---\n\n# ${CART}\n\nTwo lines\n---\nof details\n`,
  );

  const second = turnwise.repository(FILES, 'second');
  const stale = entry.replace(CART, MAIL).replace(sha('tax\n'), '1'.repeat(64));
  writeFiles(path.join(second, '.capn/entries'), {
    'a.md': entry,
    'b.md': stale,
    'c.md': entry.replace('src/', '../'),
  });
  expect(await json(second, 'import')).toMatchObject({
    imported: 2,
    stale: 1,
    skipped: [{ problem: expect.stringContaining('../cart.ts') }],
  });
  expect(await json(second, 'import')).toMatchObject({ imported: 0, known: 2 });
  expect([await ask(second, CART), await ask(second, MAIL)]).toMatchObject([
    [{ id, details: 'Two lines\n---\nof details' }],
    [],
  ]);

  rmSync(path.join(main, '.capn/entries'), { recursive: true });
  writeFiles(main, { '.capn/entries': '' });
  for (const verb of ['import', 'export'])
    await expect(json(main, verb)).rejects.toThrow(/entries in .* is not a folder/);

  mkdirSync(path.join(turnwise.root, 'elsewhere'));
  symlinkSync(path.join(turnwise.root, 'elsewhere'), path.join(other, '.capn'));
  await expect(json(other, 'export')).rejects.toThrow(/outside/);
});
