import fc from 'fast-check';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { newWorld } from '../../../e2e/support/world';
import { editableSettings } from '../../../shared/settings';
import { SettingsFile } from '../../settings/settings';
import { makeChart, sha256 } from './chart';
import { Checkout } from './checkout';
import { Memory } from './memory';
import { NO_MODEL } from './testing';

const CART = 'Where is the cart total computed?';
const MAIL = 'How are receipts mailed to customers?';

async function project() {
  const turnwise = newWorld();
  const { root, repository } = await Checkout.around(turnwise.repository({ a: 'a', b: 'b', c: 'c' }));
  const checkout = () => new Checkout(root, repository);
  const memory = new Memory(turnwise.data, checkout(), NO_MODEL);
  onTestFinished(() => memory.chartStore.close());
  const recall = (question) => memory.ask(checkout(), question);
  const draft = (question, details = '') =>
    makeChart({
      question,
      details,
      files: { a: sha256('a') },
      at: '2026-01-01T00:00:00.000Z',
      by: 'test',
      sessionId: null,
    });
  return {
    turnwise,
    root,
    chartStore: memory.chartStore,
    index: path.join(memory.chartStore.charts, '../index.db'),
    recall,
    draft,
    ask: async (question) => (await recall(question)).hits.map((hit) => hit.question),
    chart: (question, file = 'a', details = '') =>
      memory.chart(checkout(), { question, files: [file], details, by: 'test', sessionId: null }),
  };
}

test('rewordings find their chart, in any script, and a weak match is a miss', async () => {
  const { ask, chart } = await project();
  const rewordings = {
    [CART]: ['calculating cart totals', 'NOT "cart" AND (total* OR -', 'cartTotal'],
    'Where is authentication configured?': ['auth config', 'login settings'],
    'How does the ratelimit middleware deduplicate requests?': ['rate limit middleware', 'request dedup'],
    'Where are Stripe webhook signatures verified?': ['stripe signature verification'],
    'Where is the C++ compiler invoked?': ['c++ compiler'],
    'قیمت نهایی سفارش‌ها کجا محاسبه می‌شود؟': ['محاسبه قيمت سفارش'],
    'איפה נשלחות ההודעות למשתמשים?': ['הודעה למשתמש'],
    '用户登录的密码在哪里验证？': ['如何验证登录密码'],
  };
  for (const [question, others] of Object.entries(rewordings)) {
    await chart(question);
    for (const asked of [question, ...others]) expect([asked, await ask(asked)]).toEqual([asked, [question]]);
  }
  const misses = [
    'Where are GitHub webhook signatures verified?',
    'How is the cart icon animated?',
    'where is it',
    'cart tax computed',
    'Where is the C# compiler invoked?',
    'c compiler flags',
    'c# compiler invoked',
    '"*',
  ];
  for (const asked of [...misses, 'رمز عبور کجا ذخیره می‌شود؟', 'איפה נשמרת הסיסמה?', '订单在哪里退款？']) {
    expect([asked, await ask(asked)]).toEqual([asked, []]);
  }
});

test("a chart that lacks another chart's subject, or has words only in its paths and by synonym, is a miss", async () => {
  const { ask, chart, root } = await project();
  writeFiles(root, { 'search/record-store.ts': '' });
  await chart(MAIL, 'search/record-store.ts');
  await chart('Where are refund webhooks signed?');
  expect(await ask('search/record-store.ts')).toEqual([MAIL]);
  expect([await ask('record picker lookup'), await ask('refund webhooks for customer receipts')]).toEqual([[], []]);
});

test('long details are searched, but neither outrank a question nor answer in passing', async () => {
  const { ask, chart } = await project();
  await chart(MAIL, 'b', `${'Some filler text. '.repeat(500)} It reads the cart total, then calls flushOutbox.`);
  await chart(CART);
  expect([await ask('cart total'), await ask('flushOutbox'), await ask('cart filler colour')]).toEqual([
    [CART],
    [MAIL],
    [],
  ]);
});

test('a near twin does not stand in for a stale chart, but the same thing charted anew does', async () => {
  const { ask, chart, root } = await project();
  const [monthly, yearly] = ['monthly', 'yearly'].map((word) => `Where is the ${word} invoice total rounded?`);
  await chart(monthly, 'a');
  await chart(yearly, 'b');
  expect([await ask('rounding monthly invoice totals'), await ask(yearly)]).toEqual([[monthly], [yearly]]);
  writeFiles(root, { a: 'changed' });
  expect([await ask('rounding monthly invoice totals'), await ask(monthly)]).toEqual([[], []]);
  await chart('How are monthly invoices rounded?', 'a');
  expect(await ask(monthly)).toEqual(['How are monthly invoices rounded?']);
});

test('any question finds itself first, and an index that followed changes ranks as a rebuilt one does', async () => {
  const { chartStore, draft, recall, index } = await project();
  const piece = fc.oneof(
    fc.constantFrom('cart', 'total', 'taxRate', 'OR', 'NOT', '"', "';--", '*', '购物车', 'سفارش', 'הודעה', '__proto__'),
    fc.string({ unit: 'grapheme', maxLength: 4 }),
  );
  const question = fc.array(piece, { maxLength: 5 }).map((pieces) => `${pieces.join(' ')}?`);
  const charts = fc.sample(question, { seed: 6, numRuns: 40 }).map((text) => draft(text));
  await chartStore.change(() => ({ add: charts }));
  await chartStore.change((all) => ({ remove: all.charts().slice(-20) }));
  await chartStore.change(() => ({ add: charts.slice(0, 30) }));
  for (const { chart } of await chartStore.read((all) => all.charts())) {
    expect((await recall(chart.question)).hits[0]).toMatchObject({ question: chart.question, score: 1 });
  }
  const answers = async () => {
    const all = [];
    for (const asked of fc.sample(question, { seed: 7, numRuns: 80 })) all.push((await recall(asked)).hits);
    return all;
  };
  const before = await answers();
  expect(before.flat().length).toBeGreaterThan(20);
  chartStore.close();
  // Windows keeps a file that was just closed, so it is emptied.
  writeFileSync(index, '');
  expect(await answers()).toEqual(before);
});

test('processes that find a damaged index at once lose nothing', async () => {
  const { turnwise, root, chartStore, chart, ask, index } = await project();
  await chart(CART);
  chartStore.close();
  writeFileSync(index, 'not a database'.repeat(500));
  const questions = Array.from({ length: 8 }, (_, n) => `Where is feature${n}?`);
  await Promise.all(questions.map((question) => turnwise.json(['memory', 'chart', question, '--files', 'a'], root)));
  for (const question of [CART, ...questions]) expect(await ask(question)).toEqual([question]);
});

test.skipIf(process.platform === 'win32')('deleting the index under those who chart fails none of them', async () => {
  const { turnwise, root, chartStore, draft, chart, ask, index } = await project();
  let plans = 0;
  await chartStore.change(() => {
    plans++;
    rmSync(index);
    return { add: [draft(CART)] };
  });
  expect([plans, await ask(CART)]).toEqual([1, [CART]]);

  const questions = Array.from({ length: 8 }, (_, n) => `Where is feature${n}?`);
  const chartAndDelete = async (question) => {
    await turnwise.json(['memory', 'chart', question, '--files', 'a'], root);
    rmSync(index, { force: true });
  };
  await Promise.all(questions.map(chartAndDelete));
  for (const question of questions) expect(await ask(question)).toEqual([question]);

  rmSync(index);
  mkdirSync(index);
  await expect(chart(MAIL)).rejects.toThrow('index.db is a folder');
});

/** An endpoint that knows three topics. */
async function endpoint() {
  const vectorOf = (text) => [...[/cart|basket/, /receipt/, /weather/].map((topic) => (topic.test(text) ? 3 : 0)), 1];
  const state = { requests: [], fault: null, url: '' };
  const answer = async (request, response) => {
    const body = await new Response(request).json();
    state.requests.push({ ...body, path: request.url, key: request.headers.authorization });
    if (state.fault) return state.fault(response);
    const data = body.input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    response.end(JSON.stringify({ data: data.reverse() }));
  };
  const server = createServer((request, response) => void answer(request, response));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return Object.assign(state, { stop, url: `http://127.0.0.1:${server.address().port}/v1/` });
}

test('an embeddings endpoint adds matches by meaning, and keywords carry on when it fails', async () => {
  const { turnwise, root, chartStore, chart, draft, ask, recall, index } = await project();
  const server = await endpoint();
  const configure = (more) => {
    const embeddings = { url: server.url, model: 'one', apiKey: 'secret', timeoutSeconds: 60, ...more };
    writeFileSync(turnwise.data.settings, JSON.stringify({ memory: { embeddings } }));
  };
  const batches = () => server.requests.splice(0).map(({ input }) => input.length);
  await chart(CART, 'b');
  await chartStore.change(() => ({ add: Array.from({ length: 39 }, (_, n) => draft(`Who prints receipt ${n}?`)) }));
  expect(await ask('basket sum')).toEqual([]);

  configure({});
  expect(await ask('basket sum')).toEqual([CART]);
  expect(server.requests[0]).toEqual({
    model: 'one',
    input: ['basket sum', expect.any(String)],
    path: '/v1/embeddings',
    key: 'Bearer secret',
  });
  expect(batches()).toEqual([2, 32, 8]);
  chartStore.close();
  rmSync(index);
  expect(await turnwise.json(['memory', 'ask', 'basket sum'], root)).toMatchObject([{ question: CART }]);
  expect(batches()).toEqual([2]);
  expect([await ask('the weather'), (await ask('printing receipt 7'))[0]]).toEqual([[], 'Who prints receipt 7?']);
  configure({ model: 'second', minSimilarity: 0.05 });
  expect(await ask('the weather')).toHaveLength(5);
  expect(batches()).toEqual([2, 2, 2, 32, 8]);
  configure({ url: `${server.url}other` });
  await ask('basket sum');
  expect(batches()).toEqual([2, 32, 8]);

  configure({});
  writeFiles(root, { b: 'changed' });
  expect(await ask('basket sum')).toEqual([]);
  writeFiles(root, { b: 'b' });

  const fallsBack = async (cause) => {
    const { hits, notices } = await recall('cart totals');
    expect([hits, notices]).toMatchObject([[{ question: CART }], [expect.stringContaining(cause)]]);
    expect(notices[0]).not.toContain('secret');
  };
  server.fault = (response) => response.writeHead(401).end('secret is wrong');
  await fallsBack('status 401');
  for (const nonsense of [
    '<html>',
    '{"data":[]}',
    '{"data":[{"embedding":[0,0]}]}',
    '{"data":[{"embedding":["a"]}]}',
  ]) {
    server.fault = (response) => response.end(nonsense);
    await fallsBack('a vector for each text');
  }
  server.fault = (response) => response.end('{"data":[{"embedding":[1,2]},{"embedding":[1,2]}]}');
  await fallsBack('the same vector');
  server.fault = () => {};
  configure({ timeoutSeconds: 0.05 });
  await fallsBack('in time');
  server.stop();
  configure({});
  await fallsBack('cannot be reached');
  configure({ url: 'localhost' });
  await fallsBack('memory.embeddings.url');
  for (const malformed of ['{ "memory": ', '{,}', '[]']) {
    writeFileSync(turnwise.data.settings, malformed);
    await fallsBack('settings.json');
  }
  writeFileSync(turnwise.data.settings, '\ufeff{ /* a */ "memory": { "agents": true, }, // b\r\n}');
  expect((await recall('cart totals')).notices).toEqual([]);

  configure({});
  const saved = new SettingsFile(turnwise.data.settings).update({ memory: { agents: false } });
  expect(saved.memory).toMatchObject({ agents: false, embeddings: { apiKey: 'secret' } });
  expect(editableSettings.parse(saved).memory).toEqual({ agents: false, localModel: true });
});
