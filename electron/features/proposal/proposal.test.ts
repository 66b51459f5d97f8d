import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createRepository, git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';
import { connect } from '../../client/client';
import { readConfigFile } from '../../projects/config-file';
import { propose } from './propose';

shareEngine();

const manifest = (scripts = {}, more = {}) => JSON.stringify({ devDependencies: { a: '1' }, scripts, ...more });

test.for([
  [{ 'go.mod': '', 'cmd/server/main.go': '' }, 'go mod download', 'go run ./cmd/server'],
  [
    {
      'package.json': manifest(),
      'package-lock.json': '',
      'apps/web/package.json': '{}',
      'apps/web/index.html': '',
      'apps/web/vite.config.ts': '',
    },
    'npm ci',
    'cd apps/web && npx --no -- vite --port $PORT',
  ],
  [{ 'package.json': manifest({ dev: 'vite' }), 'package-lock.json': '' }, 'npm ci', 'npm run dev -- --port $PORT'],
  [
    {
      'package.json': `\ufeff${manifest({ start: 'node .' })}\r\n`,
      '.gitignore': 'package-lock.json',
      'package-lock.json': '',
    },
    'npm install --no-package-lock',
    'npm run start',
  ],
  [
    { 'package.json': manifest(), 'pnpm-lock.yaml': '', 'apps/web/package.json': manifest({ dev: 'next dev' }) },
    'pnpm install --frozen-lockfile',
    'cd apps/web && pnpm run dev',
  ],
  [{ 'package.json': manifest(), 'yarn.lock': '', '.yarnrc.yml': '' }, 'yarn install --immutable', null],
  [
    { 'package.json': manifest(), 'bun.lock': '', 'Gemfile.lock': '', 'bin/rails': '' },
    'bun install --frozen-lockfile && bundle install',
    'bin/rails server',
  ],
  [{ 'uv.lock': '', 'manage.py': '' }, 'uv sync --frozen', 'uv run python manage.py runserver $PORT'],
  [{ 'poetry.lock': '' }, 'poetry install', null],
  [{ 'Cargo.lock': '' }, 'cargo fetch --locked', null],
  [{ 'go.mod': '', 'main.go': '' }, 'go mod download', 'go run .'],
  [{ 'package.json': '{}' }, undefined, undefined],
])('proposal %#', async ([files, setup, run]) => {
  const root = createRepository(mkdtempSync(path.join(tmpdir(), 'turnwise-proposal-')), files);
  onTestFinished(() => rmSync(root, { recursive: true }));
  const proposal = await propose(root, readConfigFile(path.join(root, '.turnwise.json')));
  expect([proposal?.setup, proposal?.run]).toEqual([setup, run]);
});

test('what is adopted is what was shown, is trusted, and joins what the file holds', async () => {
  const { api, project, repository, open } = await startWorld({
    'go.mod': '',
    '.gitignore': '.env*\n',
    '.turnwise.json': '// Ours\n{ "copy": [".env"] }\n',
  });
  const [projectId, session] = [project.id, await open()];
  const stale = await api.proposal.get({ projectId });
  writeFiles(repository, { '.env': '', 'api/.env.local': '', 'api/main.go': '' });
  await expect(api.proposal.adopt({ projectId, ...stale })).rejects.toThrow('has changed');
  await api.proposal.adopt({ projectId, ...(await api.proposal.get({ projectId })) });
  expect((await session.now()).setup).toEqual({ status: 'skipped', text: 'The set-up has not run yet.' });
  expect(await api.checks.config({ projectId })).toMatchObject({
    status: 'trusted',
    copy: ['.env', 'api/.env.local'],
    setup: 'go mod download',
    checks: [{ run: 'go vet ./...' }, { run: 'go test ./...' }],
  });
  expect([readFiles(repository)['.turnwise.json'], await api.proposal.get({ projectId })]).toEqual([
    expect.stringMatching(/^\/\/ Ours/),
    null,
  ]);
});

test("the app's session waits for an untrusted set-up, and its first prompt runs after that @posix", async () => {
  const { turnwise, project, repository } = await startWorld({ '.turnwise.json': '{ "setup": "echo ready > made" }' });
  const app = await connect(turnwise.data);
  onTestFinished(() => app.close());
  const start = (prompt) => app.api.sessions.create({ projectId: project.id, agent: 'shell', prompt });
  const [waiting, anyway] = [await start('cp made seen'), await start()];
  expect(waiting).toMatchObject({ launches: 0, setup: { status: 'asking' }, queue: [{ text: 'cp made seen' }] });
  expect(await app.api.sessions.resume({ sessionId: anyway.id })).toMatchObject({
    launches: 1,
    setup: { status: 'skipped' },
  });
  await turnwise.run(['trust'], repository);
  await expect.poll(() => readFiles(waiting.cwd).seen).toBe('ready\n');
  expect(readFiles(anyway.cwd).made).toBeUndefined();
});

test('a teardown runs before removal, and can neither spoil the work nor add to it @posix', async () => {
  const teardown = 'cp work dump; rm work .env; echo no docker; exit 1';
  const { turnwise, api, repository, open } = await startWorld({
    '.gitignore': '.env\n',
    '.turnwise.json': JSON.stringify({ teardown }),
  });
  const remove = (session) => api.sessions.close({ ...session, removeWorktree: true, force: true });
  expect((await remove(await open())).warnings).toEqual([expect.stringContaining('not trusted')]);
  await turnwise.run(['trust'], repository);
  const session = await open();
  await session.turn({ work: 'work', '.env': 'KEY=1' });
  expect(await remove(session)).toMatchObject({
    setAside: ['.env', 'dump'],
    warnings: ['The teardown failed.\nno docker'],
  });
  expect(git(repository, 'diff', '--name-only', 'main', session.branch)).toBe('work');
});
