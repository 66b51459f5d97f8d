import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  createReadStream,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MODEL_FOLDER } from '../../../e2e/support/model';
import { isRunning } from '../../../e2e/support/processes';
import { git, writeFiles } from '../../../e2e/support/repository';
import { newWorld } from '../../../e2e/support/world';
import { makeChart, sha256 } from './chart';
import { toMarkdown } from './markdown';
import { ownModelFolder } from './model';
import { loadEncoder } from './model/encoder';

const CART = 'Where is the cart cleared?';
const OTHERS = ['How are receipts mailed to customers?', 'Where are Stripe webhook signatures verified?'];

function project() {
  const turnwise = newWorld();
  const root = turnwise.repository({ a: 'a', b: 'b' });
  const chart = (question, file = 'b', ...more) =>
    turnwise.run(['memory', 'chart', question, '--files', file, ...more], root);
  const ask = async (question, cwd = root) => {
    const { stdout, stderr } = await turnwise.run(['--json', 'memory', 'ask', question], cwd);
    return { hits: JSON.parse(stdout).map((hit) => hit.question), stderr };
  };
  const configure = (memory) => writeFileSync(turnwise.data.settings, JSON.stringify({ memory }));
  return { turnwise, root, chart, ask, configure };
}

test("the encoder gives the vector that the model's reference implementation does @slow", async () => {
  const encode = await loadEncoder(MODEL_FOLDER);
  // From sentence-transformers, in float32.
  const expected = [0.01855, -0.00381, 0.03121, 0.00983];
  expect([...(await encode(CART))].slice(0, 4)).toEqual(expected.map((value) => expect.closeTo(value, 4)));
  expect(await encode(`${'cart '.repeat(100)}one`)).toEqual(await encode(`${'cart '.repeat(100)}two`));
});

test('the first chart fetches the model, and questions in other words then find fresh charts @slow', async () => {
  const { turnwise, root, chart, ask, configure } = project();
  const hub = createServer(({ url }, response) =>
    createReadStream(path.join(MODEL_FOLDER, path.basename(url))).pipe(response),
  );
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => hub.close().closeAllConnections());
  Object.assign(turnwise.env, { HF_HUB_OFFLINE: '', HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` });
  expect((await chart(CART, 'a')).stderr).toContain('Fetching the model');
  const folder = ownModelFolder(turnwise.data);
  const files = () => readdirSync(turnwise.data.models, { recursive: true }).map((file) => path.basename(file));
  await expect.poll(files).toContain('model.safetensors');
  expect(await turnwise.json(['memory', 'model'])).toEqual({ folder });
  await chart(OTHERS[0], 'b', '--details', 'The outbox is flushed by a nightly cron job.');
  await chart(OTHERS[1]);
  await chart('用户登录的密码在哪里验证？');

  // With no engine, the command runs the model itself.
  expect(await ask('emptying the basket')).toEqual({
    hits: [CART],
    stderr: expect.stringContaining('by meaning alone'),
  });
  await turnwise.serve();
  const answers = {
    'emptying the basket': [CART],
    'Where is proof of purchase emailed to customers?': [OTHERS[0]],
    'which cron job flushes the outbox': [OTHERS[0]],
    如何验证登录密码: ['用户登录的密码在哪里验证？'],
    '订单在哪里退款？': [],
    'Where are GitHub webhook signatures verified?': [],
    'How are refunds paid to customers?': [],
    'how does the shader compiler allocate registers': [],
    'Where is the code?': [],
    'Which files show how the physics engine steps rigid bodies, resolves contacts, and then draws the next frame?': [],
  };
  for (const [asked, hits] of Object.entries(answers)) expect([asked, (await ask(asked)).hits]).toEqual([asked, hits]);
  expect((await ask('Where are GitHub webhook signatures verified?')).stderr).toContain(`- ${OTHERS[1]}`);
  writeFiles(root, { a: 'changed' });
  expect(await ask('emptying the basket')).toEqual({ hits: [], stderr: expect.not.stringContaining(CART) });
  writeFiles(root, { a: 'a' });

  // A chart that is damaged in place is named as that, and not as a question to ask.
  const [webhooks] = (await turnwise.json(['memory', 'list'], root)).filter((one) => one.question === OTHERS[1]);
  const memory = path.join(turnwise.data.memory, readdirSync(turnwise.data.memory)[0]);
  appendFileSync(path.join(memory, `charts/${webhooks.key}.md`), 'junk');
  const { stderr } = await ask('Where are GitHub webhook signatures verified?');
  expect([stderr.includes(`- ${OTHERS[1]}`), stderr.includes('Skipped')]).toEqual([false, true]);

  configure({ localModel: false });
  expect(await ask('emptying the basket')).toMatchObject({ hits: [] });
  configure({ modelFolder: MODEL_FOLDER });
  rmSync(folder, { recursive: true });
  expect((await ask('emptying the basket')).hits).toEqual([CART]);
});

test('with no engine, a command leaves many new charts to be embedded, and answers by keywords meanwhile @slow', async () => {
  const { turnwise, root, ask, configure } = project();
  const author = {
    at: '2026-01-01T00:00:00.000Z',
    by: 'test',
    sessionId: null,
    details: '',
    files: { a: sha256('a') },
  };
  const charts = [CART, ...Array.from({ length: 100 }, (_, n) => `Who is ${n}?`)].map((question) =>
    makeChart({ ...author, question }),
  );
  writeFiles(root, Object.fromEntries(charts.map((one) => [`.capn/entries/${one.id}.md`, toMarkdown(one, 'capn')])));
  configure({ modelFolder: MODEL_FOLDER });
  await turnwise.run(['memory', 'import'], root);
  expect(await ask('clearing carts')).toEqual({
    hits: [CART],
    stderr: expect.stringContaining('yet to read 101 charts'),
  });
  const vectors = () =>
    readdirSync(turnwise.data.memory, { recursive: true }).filter((file) => /[0-9a-f]{64}$/.test(file));
  await expect.poll(vectors, { timeout: 120_000, interval: 200 }).toHaveLength(101);
  expect((await ask('emptying the basket')).hits).toEqual([CART]);
});

test('a folder that lacks the model, or has another, is named, and keywords answer', async () => {
  const { turnwise, chart, ask, configure } = project();
  await chart(CART);
  expect(await turnwise.run(['memory', 'model'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('HF_HUB_OFFLINE'),
  });
  configure({ modelFolder: '~/model' });
  const folder = path.join(turnwise.home, 'model');
  expect(await ask('clearing carts')).toEqual({
    hits: [CART],
    stderr: expect.stringContaining(`is ${folder}, which must hold`),
  });
  writeFileSync(folder, 'a file');
  expect(await ask('clearing carts')).toEqual({ hits: [CART], stderr: expect.stringContaining('which must hold') });
  rmSync(folder);
  writeFiles(folder, { 'tokenizer.json': Buffer.alloc(3_583_228), 'model.safetensors': Buffer.alloc(95_332_048) });
  await turnwise.serve();
  expect(await ask('clearing carts')).toEqual({
    hits: [CART],
    stderr: expect.stringContaining('tokenizer.json is not the file'),
  });
  const { api } = await turnwise.connect();
  expect((await (await api.memory.meaning()).next()).value).toMatchObject({ state: 'unusable', canFetch: false });
  // The failure was that of other files.
  writeFiles(folder, { 'tokenizer.json': Buffer.alloc(3_583_228, 1) });
  expect((await (await api.memory.meaning()).next()).value).toEqual({ state: 'ready' });
});

test('a repository that is moved, within a disk or by copying, keeps its memory, and no other gets it', async () => {
  const { turnwise, root, chart, ask } = project();
  await chart(CART);
  const [moved, copied] = [`${root}-moved`, path.join(turnwise.home, 'elsewhere/copied')];
  renameSync(root, moved);
  expect((await ask(CART, turnwise.repository({ b: 'other' }, 'other'))).hits).toEqual([]);
  // It follows also while none of its charts is true.
  writeFiles(moved, { b: 'changed' });
  expect((await ask(CART, moved)).hits).toEqual([]);
  writeFiles(moved, { b: 'b' });
  expect((await ask(CART, moved)).hits).toEqual([CART]);
  mkdirSync(path.dirname(copied));
  cpSync(moved, copied, { recursive: true });
  expect((await ask(CART, copied)).hits).toEqual([]);
  rmSync(moved, { recursive: true });
  // The charted file alone does not make it the same project.
  expect((await ask(CART, turnwise.repository({ b: 'b' }, 'unrelated'))).hits).toEqual([]);
  expect((await ask(CART, copied)).hits).toEqual([CART]);
  await turnwise.run(['memory', 'bust', 'b'], copied);
  expect((await ask(CART, copied)).hits).toEqual([]);
});

test.for([
  ['another project', 'newcomer', 0],
  ['another project', 'moved', 0],
  ['a clone', 'newcomer', 1],
])(
  'a moved repository keeps its memory when %s takes its path, and the %s asks first',
  async ([what, first, count]) => {
    const { turnwise, root, chart, ask } = project();
    await chart(CART);
    const moved = `${root}-moved`;
    renameSync(root, moved);
    if (what === 'a clone') git(turnwise.home, 'clone', moved, root);
    else renameSync(turnwise.repository({ c: 'c' }, 'other'), root);
    if (first === 'moved') await ask(CART, moved);
    expect(await turnwise.json(['memory', 'list'], root)).toHaveLength(count);
    expect((await ask(CART, moved)).hits).toEqual([CART]);
  },
);

test("another process rebuilds a large memory's index, and ends with the engine @posix", async () => {
  const { turnwise, root, chart } = project();
  await chart(CART);
  const folder = path.join(turnwise.data.memory, readdirSync(turnwise.data.memory)[0]);
  const author = { at: '2026-01-01T00:00:00.000Z', by: 'test', sessionId: null };
  const charts = Array.from({ length: 60 }, (_, n) =>
    makeChart({ ...author, question: `Where is part${n}?`, details: '', files: { a: sha256('a') } }),
  );
  writeFiles(folder, Object.fromEntries(charts.map((one) => [`charts/${one.key}.md`, toMarkdown(one, 'turnwise')])));
  const engine = await turnwise.serve();
  const { api } = await turnwise.connect();
  await api.projects.add({ folder: root });
  expect(await api.memory.match({ folder: root, question: 'part7' })).toEqual([charts[7].key]);
  const workers = execFileSync('ps', ['-Ao', 'ppid=,pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => Number(fields[0]) === engine.process.pid && fields.at(-1).endsWith('memory-worker.js'));
  expect(workers).toHaveLength(1);
  engine.process.kill('SIGKILL');
  await expect.poll(() => isRunning(Number(workers[0][1]))).toBe(false);
});
