// The real `gh`, against a stand-in for GitHub.
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { landingWorld, lines } from '../../electron/features/landing/testing';
import { onGitHub } from '../support/github/world';
import { git, writeFiles } from '../support/repository';
import { newWorld } from '../support/world';

const SLOWLY = { timeout: 30_000 };

async function start() {
  const world = await landingWorld(undefined, newWorld());
  const forge = await onGitHub(world.turnwise, world.repository);
  onTestFinished(() => {
    forge.github.stop();
    expect(forge.github.faults).toEqual([]);
  });
  const view = async (key) => (await world.api.sessions.find({ key }))[0];
  const comments = async (sessionId) => {
    for await (const state of await world.api.review.watch({ sessionId })) return state.comments;
  };
  return { ...world, ...forge, view, comments };
}

test(
  'an issue becomes a request from the fork, which is reviewed, merged and followed by another',
  { tags: ['main'] },
  async () => {
    const { turnwise, api, repository, upstream, fork, push, open, view, comments, sh } = await start();
    const issue = upstream.addIssue('Totals are wrong');
    const session = await open({ issue, branch: 'fix/totals' });
    await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'Fix the totals');
    const { landing } = await session.landed({ mode: 'pr' });
    const [request] = upstream.requests;
    expect(landing.pushed).toEqual({ remote: 'origin', branch: 'fix/totals', url: request.url, opened: true });
    expect(request).toMatchObject({ title: 'Fix the totals', body: `Closes #${issue}`, headRepository: fork });

    request.report('test', 'FAILURE');
    request.review('reviewer', 'CHANGES_REQUESTED', 'Nearly.');
    const thread = request.comment('reviewer', 'a.txt', 1, 'Use a digit.');
    await session.turn({ 'a.txt': `new\n${lines({ 1: 'one' })}` });
    expect((await turnwise.run(['pr'], session.cwd)).stdout).toMatch(/1 CI check failed[^]*reviewer requested changes/);
    await expect.poll(async () => (await view(session.id)).need?.text).toBe('1 CI check failed');
    const held = { by: 'reviewer', choice: 'held' };
    expect(await comments(session.id)).toMatchObject([
      { text: 'Nearly.', path: '', finding: held },
      { text: 'Use a digit.', path: 'a.txt', startLine: 2, endLine: 2, quote: 'one', finding: held },
    ]);
    thread.isResolved = true;
    await api.forge.refresh({ sessionId: session.id });
    expect(await comments(session.id)).toHaveLength(1);

    await session.landed({ mode: 'pr' });
    const seen = request.headRefOid;
    push(fork, 'fix/totals', { 'a.txt': `new\n${lines({ 1: '1' })}` }, 'Use a digit');
    expect((await api.forge.refresh({ sessionId: session.id })).isAhead).toBe(true);
    await expect(api.forge.merge({ sessionId: session.id, method: 'squash', head: seen })).rejects.toThrow(
      'Head branch was modified',
    );
    expect(await turnwise.json(['pr', '--merge', 'squash'], session.cwd)).toMatchObject({ state: 'merged' });
    expect(upstream.issue({ number: issue }).state).toBe('CLOSED');

    // The session never had the reviewer's commit, and the forge has deleted the branch.
    await session.turn({ 'b.txt': 'b\n' }, 'Next');
    const next = await session.landed({ mode: 'pr' });
    expect(next.plan.files.map(({ path }) => path)).toEqual(['b.txt']);
    expect(upstream.requests[1]).toMatchObject({ title: 'Next', body: '', headRefName: 'fix/totals-2' });
    expect(sh('git status --short --branch; sed -n 2p a.txt', session.cwd)).toBe(
      '## fix/totals-2...origin/fix/totals-2\n1\n',
    );

    upstream.requests[1].merge('MERGE');
    expect(await turnwise.json(['close', '--clean-up', '--session', session.id])).toMatchObject({
      branchDeleted: true,
    });
    expect([existsSync(session.cwd), git(repository, 'branch', '--format=%(refname:short)')]).toEqual([false, 'main']);
  },
);

test("a session on a request from somebody's fork pushes back to it, also under a name that is taken here", async () => {
  const { turnwise, repository, github, upstream, push, sh } = await start();
  const theirs = github.add('colleague', 'shop', upstream.folder);
  push(theirs, 'main', { 'b.txt': 'b\n' }, 'Add b');
  const request = upstream.addRequest('Add b', theirs, 'main');
  const { cwd, name, branch } = await turnwise.json(
    ['new', '--agent', 'shell', '--pr', `#${request.number}`],
    repository,
  );
  expect([name, branch]).toEqual(['Add b', 'colleague-main']);

  writeFiles(cwd, { 'c.txt': 'c\n' });
  const { landing, plan } = await turnwise.json(['land', '--pr', '-m', 'Add c'], cwd);
  expect([landing.pushed, plan.outside]).toEqual([
    { remote: 'colleague', branch: 'main', url: request.url, opened: true },
    [],
  ]);
  sh('git commit -q --allow-empty -m "By hand"; git pull -q; git push -q', cwd);
  expect(theirs.git('log', '-3', '--format=%s')).toBe('By hand\nAdd c\nAdd b');
  expect(upstream.requests).toHaveLength(1);
});

test('long lists are read page by page, and the requests of one repository in one query', async () => {
  const { api, project, github, upstream, open, comments, view } = await start();
  for (let n = 1; n <= 130; n++) upstream.addIssue(`Issue ${n}`);
  const sessions = [await open(), await open()];
  for (const session of sessions) {
    await session.turn({ [session.id]: 'x\n' });
    await session.landed({ mode: 'pr' });
  }
  const { items, problem } = await api.forge.items({ projectId: project.id });
  expect([items.length, problem]).toEqual([132, null]);

  upstream.requests[1].review('reviewer', 'APPROVED');
  github.queries.length = 0;
  await api.forge.refresh({ sessionId: sessions[0].id });
  expect(github.queries).toEqual(['Requests']);
  expect((await view(sessions[1].id)).pullRequest.reviews).toMatchObject([{ verdict: 'approved' }]);

  const [request] = upstream.requests;
  const head = request.headRefOid;
  for (let n = 1; n <= 120; n++) request.report(`job ${n}`, n === 120 ? 'FAILURE' : 'SUCCESS', '', head);
  for (let n = 1; n <= 60; n++) request.comment('reviewer', sessions[0].id, 1, `Comment ${n}`);
  const { checks } = await api.forge.refresh({ sessionId: sessions[0].id });
  expect([checks.length, checks.at(-1).state]).toEqual([120, 'failed']);
  expect(await comments(sessions[0].id)).toHaveLength(60);
});

test('an expired login keeps the title for another try, and a rate limit is waited out', async () => {
  const { turnwise, api, project, github, upstream, open } = await start();
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' });
  github.loginExpired = true;
  expect((await api.forge.items({ projectId: project.id })).problem).toContain('Your login to github.com has expired');
  const { landing } = await session.landed({ mode: 'pr', request: { title: 'My title', body: 'My body' } });
  expect(landing.pushed).toMatchObject({ opened: false, url: expect.stringContaining('acme/shop/compare/main...dev') });

  github.loginExpired = false;
  expect(await turnwise.json(['pr', '--open'], session.cwd)).toMatchObject({ state: 'open', problem: null });
  expect(upstream.requests).toMatchObject([{ title: 'My title', body: 'My body' }]);

  github.limitedUntil = Math.floor(Date.now() / 1000) + 3600;
  github.queries.length = 0;
  for (const _ of [1, 2])
    expect((await api.forge.refresh({ sessionId: session.id })).problem).toContain('limited the rate');
  expect(github.queries).toHaveLength(1);
});

test("a request that the agent opened is found at its turn's end, and a conflict with the base needs the user", async () => {
  const { api, upstream, fork, push, open, view, sh } = await start();
  const session = await open();
  await session.run('echo mine > a.txt; git commit -qam Mine; git push -q origin HEAD');
  expect(await api.forge.refresh({ sessionId: session.id })).toBeNull();
  upstream.addRequest('Mine', fork, session.branch);
  push(upstream, 'main', { 'a.txt': 'theirs\n' }, 'Theirs');
  await session.turn({});
  await expect.poll(async () => (await view(session.id)).need?.text, SLOWLY).toBe('conflicts with main');

  const { details } = await session.update({ remoteBase: true, dryRun: true, withTexts: true });
  await session.update({ remoteBase: true, resolutions: { [details.texts[0].id]: { text: 'both\n' } } });
  await session.landed({ mode: 'pr' });
  expect((await view(session.id)).pullRequest.conflicts).toBe(false);
  expect(sh('git status --short; cat a.txt', session.cwd)).toBe('both\n');
});

test('a new session on a request gets its comments unasked, and then their edits', async () => {
  const { api, upstream, push, open, view, comments } = await start();
  push(upstream, 'theirs', { 'b.txt': 'one\ntwo\n' }, 'Add b');
  const request = upstream.addRequest('Add b', upstream, 'theirs');
  const thread = request.comment('reviewer', 'b.txt', 2, 'Why two?');
  const session = await open({ pr: request.number });
  await expect.poll(async () => (await view(session.id)).pullRequest.checkedAt, SLOWLY).not.toBeNull();
  const blob = upstream.git('rev-parse', 'theirs:b.txt');
  expect(await comments(session.id)).toMatchObject([{ text: 'Why two?', blob, endLine: 2 }]);

  await session.turn({ 'b.txt': 'one\n' });
  const [{ id }] = await comments(session.id);
  await api.review.chooseFindings({ sessionId: session.id, choices: { [id]: 'picked' } });
  thread.edit('Why not three?');
  await api.forge.refresh({ sessionId: session.id });
  expect(await comments(session.id)).toMatchObject([{ text: 'Why not three?', blob, endLine: 2 }]);

  push(upstream, 'theirs', { 'c.txt': 'c\n' }, 'Add c');
  request.comment('reviewer', 'c.txt', 1, 'Like this.');
  await api.forge.refresh({ sessionId: session.id });
  expect((await comments(session.id))[1].blob).toBe('');
  await session.update({ pull: true });
  expect((await comments(session.id))[1].blob).toBe(upstream.git('rev-parse', 'theirs:c.txt'));
});
