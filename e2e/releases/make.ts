// Makes the data folder of this version, which `electron/db/releases.test.ts` has every later one open.
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { migrations } from '../../electron/db/migrations';
import { version } from '../../package.json';
import { drive } from '../support/drive';
import { writeFiles } from '../support/repository';
import { Turnwise } from '../support/turnwise';
import { filesOf, pack, PROJECT, sha256 } from './archive';
import { contentsOf } from './contents';

async function work(turnwise: Turnwise) {
  writeFiles(turnwise.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  // The default prompt names the machine, and would be saved with the screen.
  appendFileSync(path.join(turnwise.home, '.profile'), "PS1='$ '\n");
  writeFiles(turnwise.home, { '.bashrc': "PS1='$ '\n" });
  writeFileSync(
    turnwise.data.settings,
    '{\n  // Longer than the default.\n  "retentionDays": 30,\n  "theme": "light",\n}\n',
  );
  const repository = turnwise.repository(
    {
      'cart.js': 'export const total = 0;\n',
      '.turnwise.json': '{ "checks": [{ "name": "cart", "run": "cat cart.js" }] }\n',
    },
    PROJECT,
  );
  await turnwise.json(['memory', 'chart', 'Where is the cart total computed?', '--files', 'cart.js'], repository);

  await withEngine(turnwise, async (api) => {
    const { id: projectId } = await api.projects.add({ folder: repository });
    await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
    const open = async (name: string) => {
      const { id, cwd } = await api.sessions.create({ projectId, agent: 'shell', name });
      return { ...drive(api, id, cwd), cwd };
    };

    const expired = await open('Expired');
    await expired.turn({ 'old.txt': 'old\n' }, 'Try something');
    await api.sessions.close({ sessionId: expired.sessionId, removeWorktree: true });
    await api.snapshots.sweep({ early: projectId });

    const landed = await open('Landed');
    await landed.turn({ 'README.md': '# Shop\n' }, 'Add a README');
    await api.landing.land({ sessionId: landed.sessionId });
    await api.sessions.pin({ sessionId: landed.sessionId, pinned: true });
    await api.sessions.close({ sessionId: landed.sessionId, removeWorktree: true });

    const { sessionId, cwd, turn, restore } = await open('Open');
    const { pre, post } = await turn(
      { 'cart.js': 'export const total = 1;\n', 'größe.txt': '\uFEFFa\r\nb\r\n' },
      'Count the cart 🛒',
    );
    await turn(() => writeFiles(cwd, { 'logo.bin': Buffer.from([0, 1, 2, 3]) }), 'Add a logo');
    await turn(() => rmSync(path.join(cwd, 'README.md')), 'Drop the README');
    await restore({ kind: 'undo', turn: 3 });
    await api.checks.run({ sessionId });
    const [change] = await api.snapshots.changes({ sessionId, from: pre, to: post });
    const place = { path: change.path, blob: change.after.blob, side: 'after', startLine: 1, endLine: 1 } as const;
    await api.review.addComment({ sessionId, ...place, text: 'Why 1?' });
    await api.review.setViewed({ sessionId, key: 'cart.js', viewed: true });
    const { version: base } = await api.files.read({ sessionId, path: 'cart.js' });
    await api.files.keepDraft({
      sessionId,
      path: 'cart.js',
      draft: { text: 'unsaved\n', base, style: { bom: false, eol: '\n' } },
    });
  });
}

async function withEngine(turnwise: Turnwise, act) {
  const engine = await turnwise.serve();
  const result = await act((await turnwise.connect()).api);
  await Promise.all([once(engine.process, 'exit'), turnwise.run(['stop'])]);
  return result;
}

const { archive, expected } = filesOf(version);
if (existsSync(archive)) throw new Error(`${archive} exists, and the data folder of a release is never made again.`);
const turnwise = new Turnwise();
try {
  await work(turnwise);
  const contents = await withEngine(turnwise, (api) => contentsOf(turnwise, api));
  mkdirSync(path.dirname(archive), { recursive: true });
  writeFileSync(expected, `${JSON.stringify({ migrations: migrations.map(sha256), contents }, null, 2)}\n`);
  pack(turnwise, archive);
} finally {
  await turnwise.dispose();
}
