import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { TICK_MS } from '../../../base/file-times';
import { openSqlite } from '../../../base/sqlite';
import { landingWorld, remoteWorld } from '../testing';

const KEY = 'SECRET4f9a1c7e2b8d6a3f5e0c';
const FILES = {
  '.gitignore': '.env\nprivate/\ntmp/\nlib/\n',
  '.env.example': 'PORT=1\nDB_PASSWORD=postgres\n',
  a: 'a\n',
};

async function withSecrets(start = landingWorld) {
  const world = await start(FILES);
  const session = await world.open();
  await session.run(`
    cp .env.example .env; echo STRIPE=${KEY} >> .env; echo ADMIN_PASSWORD=hunter22 >> .env
    mkdir -p private/keys; echo hunter33 > private/password; echo SECRET key > private/keys/id
    seq -f 'customer number %g, of some town' 100 > private/customers.csv
    echo 'token = "a1b2c3d4e5f6a7b8c9d0e9"' > private/deploy.js
    echo b > b`);
  // Within one tick of the file system's clock, nothing tells which file came first.
  await setTimeout(2 * TICK_MS);
  return { ...world, session };
}

test.for(
  firstUnlessFull([
    ['mv private/keys/id id', 'id', 'private/keys/id'],
    ['cp private/keys/id id; rm private/keys/id', 'id', 'private/keys/id'],
    ['mv private/password .; echo more >> password', 'password', 'private/password'],
    ['ln private/keys/id id', 'id', 'private/keys/id'],
    ['mv .env .env.example; sed s/PORT=1/PORT=2/ .env.example > c; mv c .env.example', '.env.example', '.env'],
    [`echo 'pay("${KEY}")' > pay.js`, 'pay.js', '.env'],
    [`echo "password: 'hunter22'" > test.yml`, 'test.yml', '.env'],
    ['echo > .gitignore; git add .env', '.env', '.env'],
    [`echo 'env.ADMIN || "hunter22"' > db.js`, 'db.js', '.env'],
    ["echo 'mysql -phunter22' > db.sh", 'db.sh', '.env'],
    [`echo https://example.com/v3/${KEY}/call > url`, 'url', '.env'],
    [`echo "stripe: $(echo ${KEY} | base64)" > secret.yml`, 'secret.yml', '.env'],
    ['base64 .env > settings.b64', 'settings.b64', '.env'],
    ['echo "Authorization: Basic $(printf admin:hunter22 | base64)" > header', 'header', '.env'],
    [`printf ${KEY} | od -An -tx1 -w99 | tr -d ' ' > hex`, 'hex', '.env'],
    ["echo 'login?password=hunter%322' > link", 'link', '.env'],
    [`echo 'deploy("a1b2c3d4e5f6a7b8c9d0e9")' > deploy.js`, 'deploy.js', 'private/deploy.js'],
    ['gzip < .env > settings.gz', 'settings.gz', '.env'],
    ['(echo exit; tar cz b .env) > install.sh', 'install.sh', '.env'],
    ['tar cz b .env | base64 > packed.txt', 'packed.txt', '.env'],
    ['gzip < private/customers.csv > rows.gz', 'rows.gz', 'private/customers.csv'],
    ['seq 30000 > c; tar czf rows.tgz c private/customers.csv', 'rows.tgz', 'private/customers.csv'],
    ['tar czf backup.tgz b .env', 'backup.tgz', '.env'],
    ['tar cJf backup.txz b .env', 'backup.txz', '.env'],
    ['bzip2 < private/customers.csv > rows.bz2', 'rows.bz2', 'private/customers.csv'],
    ['gzip < .env > e.gz; tar c b e.gz | zstd > backup.zst; rm e.gz', 'backup.zst', '.env'],
    ['tar cf backup.tar b .env', 'backup.tar', '.env'],
    ['head -c 200000 /dev/urandom > photo; tar czf backup.tgz photo .env; rm photo', 'backup.tgz', '.env'],
    [`echo PIN=${KEY}9 | iconv -t utf-16 > private/.env; sleep 0.1; echo ${KEY}9 > pin`, 'pin', 'private/.env'],
    ['sed 1,10d private/customers.csv > rows-sample.csv', 'rows-sample.csv', 'private/customers.csv'],
    ['sed 1,10d private/customers.csv > fixture.csv', 'fixture.csv', 'private/customers.csv'],
  ]),
)('after `%s`, a landing needs the word', async ([command, path, from]) => {
  const { session } = await withSecrets();
  await session.run(command);
  expect(await session.land()).toMatchObject({ status: 'unignored', plan: { unignored: [{ path, from }] } });
});

test('the word is needed once, and not for other files or once the secret is taken out @slow', async () => {
  const { session, history, turnwise } = await withSecrets();
  await session.run('cp .env .env.example');
  expect(await turnwise.run(['land'], session.cwd)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(
      '\n  .env.example (from .env)\nIf that holds no secret, land with --allow-unignored',
    ),
  });
  await session.landed({ only: ['b'] });
  await session.run('printf "PORT=1\\nDB_PASSWORD=postgres\\nSTRIPE=\\n" > .env.example');
  expect((await session.plan({ mode: 'commits' })).unignored).toMatchObject([{ path: '.env.example', from: '.env' }]);
  await session.landed();
  expect(history()).not.toContain('SECRET');

  await session.run('cp .env .env.example');
  expect(await turnwise.run(['land', '--allow-unignored'], session.cwd)).toMatchObject({ code: 0 });
  await session.run('echo MORE= >> .env.example');
  await session.landed();
});

test("a pull request needs the word for the agent's own commit, though a later one takes the secret out", async () => {
  const { session } = await withSecrets(remoteWorld);
  await session.run(
    'cp .env .env.example; git commit -qam Template; echo STRIPE= > .env.example; git commit -qam Scrub',
  );
  expect(await session.land({ mode: 'pr' })).toMatchObject({ status: 'unignored' });
  expect((await session.plan({ mode: 'pr', history: 'squash' })).unignored).toEqual([]);
});

test("a key in the message of the agent's commit needs the word where that commit is pushed, and is hidden in a copy", async () => {
  const { session } = await withSecrets(remoteWorld);
  await session.run(`git add b; git commit -qm 'Pay with ${KEY}'`);
  expect((await session.plan({ mode: 'pr' })).unignored).toEqual([
    { path: expect.stringMatching(/^message of [0-9a-f]+$/), from: '.env' },
  ]);
  await session.run('echo c > c; git add c; git commit -qm "Log in with hunter22"');
  const { commits, unignored } = await session.plan({ mode: 'commits' });
  expect([commits.at(-1).message, unignored]).toEqual(['Log in with [hidden]', []]);
});

test('a key is found at the end of a long file, from the end of long settings under thousands of files @slow', async () => {
  const { open } = await landingWorld(FILES);
  const session = await open();
  await session.run(`
    mkdir -p private/z/deep; (cd private; seq -f row-%g.csv 6000 | xargs touch)
    (seq -f 'OPTION_%g=on' 20000; echo STRIPE=${KEY}) > private/z/deep/prod.env`);
  await setTimeout(2 * TICK_MS);
  await session.run(`(seq -f 'line number %.0f' 200000; echo ${KEY}) > notes`);
  expect((await session.plan()).unignored).toEqual([{ path: 'notes', line: 200_001, from: 'private/z/deep/prod.env' }]);
});

test('a key is found at the end of long data, and in one of thousands of files, but not in output made from it @slow', async () => {
  const { api, open, sh } = await landingWorld(FILES);
  const session = await open();
  sh(`mkdir -p private/z; (seq -f 'row %g of the dump' 20000; echo "7,${KEY}"; git rev-parse HEAD) > private/dump.sql
    (cd private; seq -f row-%g.csv 6000 | xargs touch); echo "far,${KEY}2" > private/z/last.csv`);
  await setTimeout(2 * TICK_MS);
  await session.run(
    `printf '// Pay.\\npay("${KEY}")' > pay.js; echo ${KEY}2 > far; echo ${KEY}3 > own; git rev-parse HEAD > commit`,
  );
  await setTimeout(2 * TICK_MS);
  await session.run(`mkdir private; (seq 20000; cat own) > private/results.txt`);
  await session.run('echo edited >> own');
  sh('sed -i 1d private/dump.sql');
  const named = [
    { path: 'far', line: 1, from: 'private/z/last.csv' },
    { path: 'pay.js', line: 2, from: 'private/dump.sql' },
  ];
  expect([(await session.plan()).unignored, (await session.plan()).unignored]).toEqual([named, named]);
  await api.sessions.close({ ...session, removeWorktree: true, force: true });
  expect((await session.plan()).unignored).toEqual(named);
});

test.for([1, 20])('a password is found at the end of long data, beside %i new tokens @slow', async (tokens) => {
  const { open, sh } = await landingWorld(FILES);
  const session = await open();
  sh(
    `mkdir private; (seq -f 'row %g of the dump' 20000; echo 'shop,w1nter!24,Tr0ub4dor,base64Text') > private/dump.csv`,
  );
  await setTimeout(2 * TICK_MS);
  await session.run(`echo 'open("postgres://shop:w1nter!24@db")' > url.js; echo '{ "password": "Tr0ub4dor" }' > login.json
    echo 'password = base64Text' > code.js; seq -f '${KEY}%g' ${tokens} > own`);
  expect((await session.plan()).unignored).toEqual([
    { path: 'login.json', line: 1, from: 'private/dump.csv' },
    { path: 'url.js', line: 1, from: 'private/dump.csv' },
  ]);
});

test('a key from a log or a database needs the word @slow', async () => {
  const { open, sh, repository } = await landingWorld(FILES);
  const session = await open();
  sh(`mkdir private; echo "token ${KEY}1 was used" > private/debug.log`);
  const database = openSqlite(`${repository}/private/dev.db`);
  database.exec(`CREATE TABLE users (name, token); INSERT INTO users VALUES ('admin', '${KEY}2')`);
  database.close();
  await setTimeout(2 * TICK_MS);
  await session.run(`echo ${KEY}1 > one; echo ${KEY}2 > two`);
  expect((await session.plan()).unignored).toMatchObject([{ from: 'private/debug.log' }, { from: 'private/dev.db' }]);
});

test.for([0, 300])(
  'a key from an archive, an open database or a padded log needs the word, among %i other tokens @slow',
  async (tokens) => {
    const { open, sh, repository } = await landingWorld(FILES);
    const session = await open();
    sh(`mkdir private; (seq 90000; echo "VALUES ('${KEY}1')") | gzip > private/dump.sql.gz
      (echo ${KEY}2; seq 90000) | gzip | head -c 9000 > private/cut.gz
      (head -c 9000 /dev/zero; echo 'login failed for shop/Tr0ub4dor') > private/rotated.log`);
    const database = openSqlite(`${repository}/private/dev.db`);
    onTestFinished(() => database.close());
    writeFileSync(`${repository}/private/export.zip`, zipSync({ users: Buffer.from(`admin,${KEY}6\n`.repeat(9)) }));
    database.exec(`PRAGMA journal_mode = WAL; CREATE TABLE users (name, token, role)`);
    database.exec(`INSERT INTO users VALUES ('admin', '${KEY}3', 'owner')`);
    await setTimeout(2 * TICK_MS);
    await session.run(`echo ${KEY}1 > 1; echo ${KEY}2 > 2; echo ${KEY}3 > 3; echo 'password: "Tr0ub4dor"' > 4
      gzip -dc ${repository}/private/dump.sql.gz | tail -n 9 | gzip > 5.gz; echo ${KEY}6 > 6
      seq -f 'a1b2c3d4e5f6a7b8c9d0e%g' ${tokens} > own`);
    expect((await session.plan()).unignored).toEqual([
      { path: '1', line: 1, from: 'private/dump.sql.gz' },
      { path: '2', line: 1, from: 'private/cut.gz' },
      { path: '3', line: 1, from: 'private/dev.db-wal' },
      { path: '4', line: 1, from: 'private/rotated.log' },
      { path: '5.gz', from: 'private/dump.sql.gz' },
      { path: '6', line: 1, from: 'private/export.zip' },
    ]);
  },
);

test('a key of .env needs the word between the columns of a database @slow', async () => {
  const { session } = await withSecrets();
  await session.turn(() => {
    const database = openSqlite(`${session.cwd}/fixture.db`);
    database.exec(`CREATE TABLE settings (a, b, c); INSERT INTO settings VALUES ('stripe', '${KEY}', 'live')`);
    database.close();
  });
  expect((await session.plan()).unignored).toEqual([{ path: 'fixture.db', from: '.env' }]);
});

test('ids that data repeats and a template without keys land unasked, but not what is named as a key @slow', async () => {
  const { open, sh } = await landingWorld(FILES);
  const session = await open();
  const [row, token] = [1, 2].map((n) => `3f2b8c1e-9a4d-4e7b-8c2a-1d5e6f7a8b9${n}`);
  const [action, hex, aws] = ['a1b2'.repeat(10), 'c3d4'.repeat(10), 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYz9q2KLmN4p'];
  sh(`mkdir private; (seq 30000; echo ${row},${token},${action},${hex},${aws}) > private/dump.csv
    (seq -f 'SERVICE_%g_URL=http://localhost:3000' 4; echo STRIPE=${KEY}) > .env`);
  await setTimeout(2 * TICK_MS);
  await session.run(`echo "insert into t values ('${row}')" > seed.sql; echo 'uses: checkout@${action}' > ci.yml
    seq -f 'SERVICE_%g_URL=http://localhost:3000' 4 > .env.example
    echo 'apiKey = "${token}"' > api.js; echo 'secretAccessKey: "${aws}"' > aws.js; echo 'login("${hex}")' > hex.js`);
  expect((await session.plan()).unignored).toMatchObject([{ path: 'api.js' }, { path: 'aws.js' }, { path: 'hex.js' }]);
});

test("an edited file from the main checkout's ignored folder is undone unasked only while that has it @slow", async () => {
  const { api, open, sh, repository } = await landingWorld(FILES);
  sh(
    "mkdir private; seq -f 'row %g' 500 > private/a.csv; seq -f 'customer number %g, of some town' 99 > private/b.csv",
  );
  const session = await open();
  // The main checkout is otherwise read in the background.
  await session.run('mkdir other; echo unrelated > other/a.csv');
  await session.plan();
  await session.run(`sed 1d ${repository}/private/a.csv > a.csv`);
  await session.run(`sed 1d ${repository}/private/b.csv > customers`);
  const statuses = async () => {
    const found = [];
    for (const turn of [1, 2, 3])
      found.push(await api.snapshots.restore({ sessionId: session.id, request: { kind: 'undo', turn }, dryRun: true }));
    return found.map(({ status }) => status);
  };
  expect(await statuses()).toEqual(['preview', 'preview', 'preview']);
  sh('rm -r private');
  expect(await statuses()).toEqual(['preview', 'refused', 'refused']);
});

test('an archive that cannot be searched needs the word, where there is a key that it could hold @slow', async () => {
  const pack = `xz -C sha256 < a > a.xz; printf '7z\\274\\257' > b.7z; (gzip < a; echo done) > c.gz; gzip < a > read.gz`;
  const { session } = await withSecrets();
  await session.run(pack);
  const unread = ['a.xz', 'b.7z', 'c.gz'].map((path) => ({ path, from: null }));
  expect(await session.land()).toMatchObject({ status: 'unignored', plan: { unignored: unread } });

  const other = await (await landingWorld(FILES)).open();
  await other.run(pack);
  expect((await other.plan()).unignored).toEqual([]);
});

test('a zip archive needs the word only for what it has of ignored files @slow', async () => {
  const { session } = await withSecrets();
  const ignored = (file) => readFileSync(`${session.cwd}/${file}`);
  const sheet = (cell) =>
    zipSync({
      '[Content_Types].xml': Buffer.from('<Types/>'),
      'xl/sheet.xml': Buffer.from(`<ext uri="{1A2B3C4D-5E6F-7A8B-9C0D-1E2F3A4B5C6D}"/><t>${cell}</t>`),
    });
  writeFileSync(`${session.cwd}/private/staff.xlsx`, sheet('staff'));
  await setTimeout(2 * TICK_MS);
  const zips = {
    'own.xlsx': sheet('own'),
    'sheet.xlsx': sheet(KEY),
    'bundle.zip': zipSync({ 'big.bin': Buffer.alloc(17 << 20), 'app/.env': ignored('.env') }),
    'cut.zip': zipSync({ a: Buffer.from('own text') }).subarray(0, 40),
    'own.zip': zipSync({ a: Buffer.from('own text') }),
    'rows.zip': zipSync({ 'rows.csv': ignored('private/customers.csv') }),
  };
  for (const [name, bytes] of Object.entries(zips)) writeFileSync(`${session.cwd}/${name}`, bytes);
  expect((await session.plan()).unignored).toEqual([
    { path: 'bundle.zip', from: '.env' },
    { path: 'cut.zip', from: null },
    { path: 'rows.zip', from: 'private/customers.csv' },
    { path: 'sheet.xlsx', from: '.env' },
  ]);
});

test('the word is needed in a fork, after a pick and a rename, and once the snapshots have expired @slow', async () => {
  const { session, open, api, project } = await withSecrets();
  const { sessionId } = session;
  await session.run('mv private/keys/id id');
  const other = await open();
  await other.restore({ kind: 'pick', turn: 2, from: sessionId });
  await other.run('mv id renamed');
  const fork = await api.forks.create({ sessionId, turn: 2 });
  await api.sessions.wait({ sessionId: fork.id });
  await api.sessions.close({ sessionId });
  await api.snapshots.sweep({ early: project.id });
  expect(await session.now()).toMatchObject({ expired: true });
  for (const id of [other.sessionId, fork.id, sessionId])
    expect(await api.landing.land({ sessionId: id })).toMatchObject({ status: 'unignored' });
});

test("a copy of the main checkout's secret, and a file that is too large for snapshots, need the word @slow", async () => {
  const { open, sh, repository } = await landingWorld(FILES);
  const session = await open();
  sh(`echo STRIPE=${KEY} > .env`);
  await session.run('mkdir private; head -c 55000000 /dev/zero > private/dump');
  await session.run(`mv private/dump .; cp ${repository}/.env settings`);
  expect((await session.plan()).unignored).toMatchObject([
    { path: 'dump', from: 'private/dump' },
    { path: 'settings', from: '.env' },
  ]);
});

test("what git saw first lands unasked: a template, a build's source, a parked file, and the base's own password", async () => {
  const { session } = await withSecrets();
  await session.run(`
    echo JWT_SECRET=development > .env.test; cat .env.test >> .env
    printf 'AUTH_URL=http://localhost:3000\\nTOKEN_TYPE=bearer\\n' >> .env
    mkdir src lib tmp; seq -f 'export const line%g = "a1b2c3d4e5f6a7b8c9d0e1";' 20 > src/a.js; cp src/a.js lib/a.js
    echo 'a draft of some notes' > tmp/notes; mv .env.example private/`);
  await session.run('mv private/.env.example tmp/notes .; echo "password: postgres" > ci.yml; echo // >> src/a.js');
  await session.run('tail -n 2 .env >> .env.example');
  expect((await session.landed()).plan.unignored).toEqual([]);
});

test('a key is a secret once it is in .env, also behind a link, although it was in the code first', async () => {
  const { open, turnwise } = await landingWorld(FILES);
  const session = await open();
  await session.run(`printf '// Pay.\\npay("${KEY}")' > pay.js`);
  await session.run(`echo STRIPE=${KEY} > ${turnwise.root}/shared.env; ln -s ${turnwise.root}/shared.env .env`);
  expect((await session.plan()).unignored).toEqual([{ path: 'pay.js', line: 2, from: '.env' }]);
});

test('keys and known passwords in a prompt are in no message, request or session name', async () => {
  const { session, open } = await withSecrets(remoteWorld);
  const [token, commit] = ['ghp_a1B2c3D4e5F6g7H8i9J0k1L2', '1a2b3c4d5e'.repeat(4)];
  await session.turn({ c: 'c' }, `Log in with hunter22 and ${token}\n\nSee ${commit}`);
  expect(await session.plan({ mode: 'pr', turns: [2] })).toMatchObject({
    message: `Log in with [hidden] and [hidden]\n\nSee ${commit}`,
    request: { title: 'Log in with [hidden] and [hidden]' },
  });
  const other = await open();
  await other.turn({ d: 'd' }, `Use ${token}`);
  expect((await other.now()).name).toBe('Use [hidden]');
});
