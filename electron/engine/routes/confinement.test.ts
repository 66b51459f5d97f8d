import { existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

test("no path, ref or id leads a call out of the session's folder @slow", async () => {
  const { turnwise, repository, api, project, open } = await startWorld();
  const outside = turnwise.repository({ 'secret.txt': 'sesame\n' }, 'outside');
  const secret = path.join(outside, 'secret.txt');
  const session = await open();
  const { sessionId, cwd } = session;
  const turn = await session.turn(() => {
    symlinkSync(outside, path.join(cwd, 'door'), 'dir');
    symlinkSync(secret, path.join(cwd, 'link.txt'));
  });
  const answers = [];
  const record = async (call) => answers.push(await call.catch(({ message }) => message));

  const draft = { text: 'overwritten', base: 'missing', style: { bom: false, eol: '\n' } } as const;
  const away = /outside the session|git’s own|NUL/;
  const paths = [
    path.relative(cwd, secret),
    secret,
    'door/secret.txt',
    'door/new.txt',
    'link.txt',
    '.git',
    '.GIT/x',
    'a\0b',
  ];
  for (const given of paths) {
    const file = { sessionId, path: given };
    await expect(api.files.list(file)).rejects.toThrow(away);
    expect(await api.files.read(file).then(JSON.stringify, String)).toMatch(away);
    await expect(api.files.save({ ...file, draft })).rejects.toThrow(away);
    await expect(api.files.openInEditor(file)).rejects.toThrow(away);
    await expect(api.turns.patch({ sessionId, n: 1, extraFolder: given })).rejects.toThrow(/did not record|NUL/);
    await expect(api.memory.removeDamaged({ folder: cwd, name: given })).rejects.toThrow(/no longer damaged|NUL/);
    await record(api.review.blame(file));
    await record(api.review.names(file));
    await expect(api.review.askToUndo({ sessionId, turn: 1, file: given })).rejects.toThrow(/not change|no agent|NUL/);
    await record(api.snapshots.restore({ sessionId, request: { kind: 'undo', turn: 1, file: given }, dryRun: true }));
  }
  expect(await api.terminal.findFiles({ sessionId, paths })).toEqual(paths.map(() => null));
  const linked = paths.slice(0, 5);
  expect((await (await api.files.watch({ sessionId, paths: linked })).next()).value).toEqual(linked.map(() => 'none'));
  const upload = await api.terminal.upload({ sessionId, name: '../../../outside/x', base64: '' });
  expect(upload.startsWith(turnwise.data.root) && path.basename(upload)).toMatch(/^pasted-/);

  for (const { after } of await api.snapshots.changes({ sessionId, from: turn.pre!, to: turn.post! })) {
    await record(api.snapshots.file({ sessionId, blob: after!.blob }));
  }
  await expect(api.snapshots.file({ sessionId, blob: git(outside, 'rev-parse', 'HEAD:secret.txt') })).rejects.toThrow();
  await expect(api.snapshots.file({ sessionId, blob: 'HEAD:README.md' })).rejects.toThrow(/Invalid/);

  const folder = outside;
  await expect(api.memory.export({ folder })).rejects.toThrow('is in no project');
  await expect(api.memory.import({ folder })).rejects.toThrow('is in no project');
  await expect(api.memory.match({ folder, question: 'secret' })).rejects.toThrow('is in no project');
  await expect(open({ folder })).rejects.toThrow('is not a checkout of');
  symlinkSync(outside, path.join(cwd, '.capn'), 'dir');
  await expect(api.memory.export({ folder: cwd })).rejects.toThrow('leads outside the checkout');

  const refs = git(repository, 'for-each-ref');
  for (const ref of [`--output=${path.join(outside, 'made')}`, '../../../outside/made', 'main\0']) {
    await expect(open({ base: ref })).rejects.toThrow(/has no branch|NUL/);
    for (const call of [
      () => api.landing.land({ sessionId, into: ref }),
      () => api.landing.update({ sessionId, from: ref }),
    ]) {
      expect(
        await call().then(
          ({ status }) => status,
          () => 'refused',
        ),
      ).toMatch(/refused|needs-branch/);
    }
  }
  await expect(api.setup.output({ sessionId: `../${sessionId}` })).rejects.toThrow('no such session');
  await expect(api.checks.suggest({ projectId: `../${project.id}` })).rejects.toThrow('no such project');

  expect(JSON.stringify(answers)).not.toContain('sesame');
  expect(git(repository, 'for-each-ref')).toBe(refs);
  expect(readFiles(outside)).toEqual({ 'secret.txt': 'sesame\n' });
  expect(existsSync(path.join(outside, 'entries'))).toBe(false);
});

test("a repository's links lead no suggestion to read outside it, and no adoption to write there", async () => {
  const manifest = '{"scripts":{"test":"true"}}';
  const { turnwise, repository, api, project } = await startWorld({ 'package.json': manifest });
  const files = { Makefile: 'lint:\n', 'settings.json': '{}\n' };
  const outside = turnwise.repository(files, 'outside');
  const projectId = project.id;
  symlinkSync(path.join(outside, 'Makefile'), path.join(repository, 'Makefile'));
  expect(await api.checks.suggest({ projectId })).toMatchObject([{ name: 'test' }]);

  const config = path.join(repository, '.turnwise.json');
  for (const target of ['settings.json', 'absent.json']) {
    symlinkSync(path.join(outside, target), config);
    await expect(api.checks.adopt({ projectId, names: ['test'] })).rejects.toThrow('is a link, so nothing was written');
    rmSync(config);
  }
  expect(readFiles(outside)).toEqual(files);
});
