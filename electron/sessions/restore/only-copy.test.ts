import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';
import { openSqlite } from '../../base/sqlite';

shareEngine();

const IGNORED = [
  '.env',
  'data/notes.md',
  'data/db',
  'out/results.csv',
  'out/keep',
  'dist/app.js',
  'dist/logo.jpg',
  'tmp/a',
];
const LOGS = ['server.log', 'logs/today.jsonl', 'logs/app.log.1'];
const contentOf = (name) =>
  `all of ${'abcd'.replaceAll(/./g, (letter) => `${letter}${name.replaceAll(/\W/g, '')} `)}\n`;
const WIP = 'git switch -qc wip; echo precious > wip.txt; git add -A; git commit -qm wip; git switch -q -';

/** Runs each script as a turn. `$MAIN` is the user's own checkout, where `before` runs. */
async function play(scripts, before = ':') {
  const { api, open } = await startWorld({
    '.gitignore': '.env\ndata/\nout/\ndist/\nlogs/\ntmp/\n*.log\n',
    'README.md': 'title\nend\n',
    'app.js': 'one\ntwo\n',
  });
  const session = await open();
  const main = git(session.cwd, 'worktree', 'list', '--porcelain').split('\n')[0].slice('worktree '.length);
  const who = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'T'],
    [`GIT_${role}_EMAIL`, 't@example.com'],
  ]);
  const env = { PATH: process.env.PATH, MAIN: main, ...Object.fromEntries(who) };
  const sh = (script, cwd = session.cwd) => void execFileSync('sh', ['-ec', script], { cwd, env, stdio: 'pipe' });
  writeFiles(session.cwd, Object.fromEntries([...IGNORED, ...LOGS].map((name) => [name, contentOf(name)])));
  sh(before, main);
  for (const script of scripts) await session.turn(() => sh(script));
  const preview = (turn) =>
    api.snapshots.restore({ sessionId: session.sessionId, request: { kind: 'undo', turn }, dryRun: true });
  return { session, sh, preview, undo: () => session.restore({ kind: 'undo', turn: 1 }) };
}

const refusal = { status: 'refused', reason: expect.stringContaining('the only copy'), forceable: true };
const EDIT = 'printf "1\\ntwo\\n" > app.js';

test.for([
  ['appended to a file', ['cat data/notes.md >> README.md; rm data/notes.md']],
  ['put inside a file', ['(echo title; cat .env; echo end) > README.md; rm .env']],
  ['taken from among output', ['cat out/results.csv >> README.md; rm out/results.csv']],
  ['moved over a file and edited', ['mv data/notes.md README.md; sed s/all/All/ README.md > t; mv t README.md']],
  ['copied, and deleted by a later turn', ['cp data/db backup', ':', 'rm data/db']],
  ['put inside a file, and deleted by a later turn', ['(echo title; cat .env; echo end) > README.md', 'rm .env']],
  ['copied, and emptied', ['cat .env > config.ini; echo more >> config.ini; : > .env']],
  ['copied with an edit out of build output', ['sed s/all/most/ dist/app.js > release.js; rm -r dist']],
  ['a log, and rewritten', ['sed "s/^/- /" server.log > NOTES.md; rm server.log']],
  ['converted', ['tr a-z A-Z < data/notes.md | rev > other.txt; rm data/notes.md']],
  ['converted into a file', ['base64 .env >> README.md; rm .env']],
  ['packed', ['tar czf backup.tgz data; rm -r data']],
  ['appended, and deleted by a later turn', ['cat data/notes.md >> README.md', 'rm -r data']],
])('an ignored file that was %s is not destroyed @posix @slow', async ([, scripts]) => {
  const { session, undo } = await play(scripts);
  const files = readFiles(session.cwd);
  expect([await undo(), await session.restore({ kind: 'back', turn: 1, before: true })]).toEqual([refusal, refusal]);
  expect(readFiles(session.cwd)).toEqual(files);
});

test.for(['.env', 'data/db'])('a copy is not destroyed once the user has deleted %s @posix', async (original) => {
  const { sh, undo } = await play([`cat ${original} > settings; echo more >> settings`]);
  sh(`rm ${original}`);
  expect(await undo()).toEqual(refusal);
});

const CODE = "seq -f 'call(%g);'";
const ROWS = 'seq -f "row %g of the notes"';

test.for([
  ['among hundreds of new files', 'for n in $(seq 300); do echo $n > a$n; done; cp data/long zz', 'data/long'],
  ['at the end of a large file', 'cat data/long >> large', 'data/long'],
  ['of the middle of a file', 'sed -n 600,1000p data/long > part', 'data/long'],
  ['of one of thousands', 'cp data/many/deep/last copy', 'data/many/deep/last'],
  ['after megabytes of other new text', '(seq 400000; cat data/long) > report', 'data/long'],
  ['from deep in a long text', 'sed -n 20000,20400p data/longer >> README.md', 'data/longer'],
  ['of results among output', 'tail -n 400 out/results.csv > final.csv', 'out/results.csv'],
  ['from beyond the sample', 'tail -n 400 data/longer >> README.md', 'data/longer'],
])('a copy %s is not destroyed once its original has gone @posix @slow', async ([, script, original]) => {
  const { sh, preview } = await play([
    `${ROWS} 1400 > data/long; seq -f '%g,a name,a town' 90000 | tee out/results.csv > data/longer; seq 200000 > large; mkdir -p data/many/deep; (cd data/many; seq 2100 | xargs touch; cp ../db deep/last; echo other > ../db)`,
    script,
  ]);
  expect(await preview(2)).toMatchObject({ status: 'preview' });
  sh(`rm ${original}`);
  expect(await preview(2)).toEqual(refusal);
});

test('a copy of a file that was too far down for a sample is not destroyed once that has gone @posix @slow', async () => {
  const { sh, preview } = await play([
    'mkdir data/many; (cd data/many; seq -f %g.csv 20001 | xargs touch; echo precious > 7.csv)',
    'cp data/many/7.csv copy.csv',
    'echo new > new.js',
  ]);
  sh('touch data/many/new');
  expect(await preview(2)).toMatchObject({ status: 'preview' });
  sh('rm data/many/7.csv data/many/new');
  expect([await preview(2), await preview(3)]).toMatchObject([refusal, { status: 'preview' }]);
});

test('rows from beyond a sample are not destroyed once their file is written over, and other work is undone unasked @posix @slow', async () => {
  const { sh, preview } = await play([
    `seq -f '%g,a name,a town' 90000 | tee data/rows.csv data/gone.csv > data/grown.csv; ${CODE} 90000 > dist/new.js`,
    `${EDIT}; ${CODE.replace('call', 'other')} 300 > new.js`,
    'tail -n 400 data/rows.csv > fixture',
  ]);
  sh('rm -r dist; echo more >> data/grown.csv');
  expect(await preview(3)).toMatchObject({ status: 'preview' });
  sh("seq -f 'other,%g,row of another day' 90000 > data/rows.csv");
  expect(await preview(3)).toEqual(refusal);
  sh('rm data/gone.csv');
  expect(await preview(2)).toMatchObject({ status: 'preview' });
});

const COPY_WIP = 'git show wip:wip.txt > wip.txt';

test.for([
  ['deleted its branch', [COPY_WIP], WIP, 'git branch -qD wip'],
  ['reset its branch', [COPY_WIP, ':'], WIP, 'git branch -qf wip HEAD'],
  [
    'deleted its annotated tag',
    [COPY_WIP],
    `${WIP}; git tag -am v v wip; git branch -qD wip; git tag wip v`,
    'git tag -d v wip',
  ],
  ['deleted a branch that was made meanwhile', [`(cd "$MAIN"; ${WIP}); ${COPY_WIP}`], ':', 'git branch -qD wip'],
  [
    'dropped a stash that was made meanwhile',
    ['(cd "$MAIN"; echo precious >> app.js; git stash); git stash apply'],
    ':',
    'git stash drop',
  ],
])(
  'copied work is undone only once it is back, after the user has %s @posix @slow',
  async ([, scripts, before, after]) => {
    const { session, sh, preview, undo } = await play(scripts, before);
    expect(await preview(1)).toMatchObject({ status: 'preview' });
    sh(`cd "$MAIN"; ${String(after)}`);
    const outcome = await undo();
    expect([outcome, await session.restore({ kind: 'back', turn: 1, before: true })]).toEqual([refusal, refusal]);
    sh(/`(git .*)`/.exec(outcome.reason)[1]);
    expect(await undo()).toMatchObject({ status: 'done' });
  },
);

test("work from a nested repository's branch is not destroyed once that is deleted @posix @slow", async () => {
  const { session } = await play([
    `git init -q lib; cd lib; echo a > a; git add a; git commit -qm a; ${WIP}`,
    `cd lib; ${COPY_WIP}; git branch -qD wip`,
  ]);
  expect(await session.restore({ kind: 'undo', turn: 2 })).toEqual(refusal);
});

test.for([
  ['a branch that the turn deleted', ['git checkout wip -- wip.txt; git branch -qD wip'], WIP],
  ['a branch that a later turn deleted', ['git show wip:wip.txt > other.txt', 'git branch -qD wip'], WIP],
  [
    'an earlier commit of a branch',
    ['git checkout wip~ -- wip.txt; git branch -qD wip'],
    `${WIP}; git switch -q wip; git rm -q wip.txt; git commit -qm gone; git switch -q -`,
  ],
  [
    'a branch, split up',
    ['git show wip:wip.txt | split -l 3; git branch -qD wip'],
    WIP.replace('echo precious', 'seq 11 19'),
  ],
  [
    "a remote's branch",
    ['git checkout origin/wip -- wip.txt; git branch -qrD origin/wip'],
    `${WIP}; git update-ref refs/remotes/origin/wip wip; git branch -qD wip`,
  ],
  ['a tag', ['git checkout v -- wip.txt; git tag -d v'], `${WIP}; git tag v wip; git branch -qD wip`],
  ['a stash that was committed', ['git stash pop; git commit -qam wip'], 'echo precious >> app.js; git stash'],
  ['a stash that the user made meanwhile', ['(cd "$MAIN"; echo precious >> app.js; git stash); git stash pop']],
])('work from %s is undone only once that is back @posix @slow', async ([, scripts, before]) => {
  const { sh, undo } = await play(scripts, before);
  const outcome = await undo();
  expect(outcome).toEqual(refusal);
  sh(/`(git .*)`/.exec(outcome.reason)[1]);
  expect(await undo()).toMatchObject({ status: 'done' });
});

test.for([
  ['clears build output', [`rm -r dist out; ${EDIT}`]],
  ['deletes a built file of the same name', [`rm dist/app.js; ${EDIT}`]],
  ['deletes logs', [`rm -r server.log logs; echo three >> app.js; echo new > new.js`]],
  ['deletes an ignored file and only takes lines out', ['rm data/db; echo one > app.js']],
  ['edits, before a turn that deletes an ignored file', [EDIT, 'rm data/db']],
  ['adds a file, before a turn that cleans up', ['echo new > new.js', 'rm -r dist logs server.log']],
  ['deletes scratch files that it has not copied', [`rm -r tmp out; ${EDIT}; echo new > new.js`]],
  ['deletes a log, and adds a file of the same name', ['rm server.log; echo new > server.js']],
  ['adds a file, before a turn that deletes ignored ones', ['echo new > new.js', 'rm -r data .env']],
  ['copies an ignored file that stays', ['cat data/notes.md >> README.md']],
  ['deletes an unrelated branch', [`git branch -qD wip; ${EDIT}; echo new > new.js`], WIP],
  [
    'keeps a backup branch, which a later turn deletes',
    [
      `${EDIT}; GIT_COMMITTER_DATE="$(($(date +%s) + 1)) +0000" git commit -qam one; git branch backup; git commit -q --amend -m two`,
      'git branch -qD backup',
    ],
  ],
  ['shares a line with a branch that it deletes', ['git branch -qD wip; printf "precious\\na\\nb\\n" >> app.js'], WIP],
  ['stashes and pops its own work', [`${EDIT}; git stash; git stash pop`]],
  ['runs while the user stashes and pops', [`${EDIT}; cd "$MAIN"; echo mine >> app.js; git stash; git stash pop`]],
])('a turn that %s is undone unasked @posix @slow', async ([, scripts, before]) => {
  expect(await (await play(scripts, before)).undo()).toMatchObject({ status: 'done' });
});

test.for(['sed -i "s/$/;/" app.js', 'cat README.md app.js > all.js; rm app.js README.md'])(
  'source that a build has copied is undone unasked after `%s`, although that output is gone @posix @slow',
  async (script) => {
    const { session } = await play([
      'seq -f "call number %g now" 9 > app.js; cp app.js dist/built.js',
      script,
      'rm -r dist',
    ]);
    expect(await session.restore({ kind: 'undo', turn: 2 })).toMatchObject({ status: 'done' });
  },
);

test('a turn that deleted a branch is not undone unasked once git has pruned that @posix @slow', async () => {
  const { sh, undo } = await play([`${COPY_WIP}; git branch -qD wip`], WIP);
  sh('git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(await undo()).toEqual(refusal);
});

test('lines that a turn moved from far down in an ignored file are not destroyed @posix @slow', async () => {
  const { preview } = await play([
    `${ROWS} 4000 > data/long`,
    'tail -n 1000 data/long > recent; sed -i 3001,4000d data/long',
  ]);
  expect(await preview(2)).toEqual(refusal);
});

test.for([
  ['PORT=3000', 'listen(env.PORT || 3000)', 'preview'],
  ['KEY=k3y0123456789', 'const key = "k3y0123456789"', 'refused'],
])('after %s has left an ignored file, the undo of `%s` gives %s @posix @slow', async ([setting, code, status]) => {
  const { sh, preview } = await play([`echo ${setting} > .env`, `echo '${code}' >> app.js`]);
  sh('echo PORT=80 > .env');
  expect(await preview(2)).toMatchObject({ status });
});

test.for([
  [
    'a key',
    `printf 'KEY=live_9f8a7s6d5f\\nPORT=3000\\nHOST=db.internal\\n' > .env`,
    `echo 'key("live_9f8a7s6d5f")' > new; sed -i 1d .env`,
  ],
  [
    'records',
    `seq -f '{"order":%g,"paid":true}' 70001 70030 > data/db`,
    `head -n 3 data/db | tr ':,' '\\n' > new; sed -i 1,3d data/db`,
  ],
  [
    'notes',
    `printf 'Notes\\nAsk about the retry budget.\\nOther things to do.\\n' > tmp/a`,
    `(seq 500; sed -n 2p tmp/a) > new; sed -i 2d tmp/a`,
  ],
])(
  '%s that a turn moved from an ignored file into other text are not destroyed @posix @slow',
  async ([, make, move]) => {
    expect(await (await play([make, move])).preview(2)).toEqual(refusal);
  },
);

const RECORDS = `seq -f '{ "id": "user%g" },'`;

test.for([
  [
    'adds a record to JSON',
    `(${RECORDS} 3000; echo ']') > data/db`,
    `(${RECORDS} 3001; echo ']') > data/db; ${RECORDS} 5000 5030 > new`,
  ],
  [
    'exports other rows',
    `seq -f '%g,old,row' 9000 > data/db`,
    `seq -f '%g,newer,line' 9000 > data/db; seq -f 'x%g,made,up' 40 > new`,
  ],
  [
    'names old settings',
    `echo 'USERS="user1 user2" MODEL=m-20250514 API=2023-06-01 A=b C=d' > .env`,
    `echo 'A=b C=d' > .env; echo 'Dropped user2, user1, 20250514 and 2023.' > new`,
  ],
])('a turn that %s beside a new file is undone unasked @posix @slow', async ([, make, script]) => {
  expect(await (await play([make, script])).preview(2)).toMatchObject({ status: 'preview' });
});

test.for<[string, string, object]>([
  ['dumped and dropped', 'DROP TABLE users', refusal],
  ['dumped and added to', `INSERT INTO users VALUES ('new')`, { status: 'preview' }],
])('undoing a table that was %s @posix @slow', async ([, statement, result]) => {
  const { session, preview } = await play([]);
  const names = Array.from({ length: 3000 }, (_, n) => `customer ${n * 7919} here`);
  const dump = names.map((name) => `INSERT INTO users VALUES ('${name}');\n`).join('');
  const run = (sql) => {
    const database = openSqlite(`${session.cwd}/data/app.db`);
    database.exec(`PRAGMA secure_delete = ON; ${sql}`);
    database.close();
  };
  await session.turn(() => run(`CREATE TABLE users (name); BEGIN; ${dump} COMMIT`));
  await session.turn(() => {
    writeFiles(session.cwd, { 'seed.sql': dump });
    run(statement);
  });
  expect(await preview(2)).toMatchObject(result);
});

const PICK = '(head -n 1 data/rows.csv; grep -E "^(7|150)," data/rows.csv) > picked.csv';
const COPY_MORE = 'sed -n 80000,80020p data/rows.csv > picked.csv';
const MOVE_MORE = `${COPY_MORE}; sed -i 80000,80020d data/rows.csv`;
const GROW = "seq -f '%g,New,Row' 999 >> data/rows.csv";
const CUT = 'grep -vE "^(7|150)," data/rows.csv > data/rest; mv data/rest data/rows.csv';

test.for<[string, number, string[], object]>([
  ['moved out of a short file', 200, [`${PICK}; ${CUT}`], refusal],
  ['moved out of a long file', 90_000, [`${PICK}; ${CUT}`], refusal],
  ['copied, and whose file went later', 200, [PICK, 'rm data/rows.csv'], refusal],
  ['copied, and that their file still has', 200, [PICK, 'echo 0,new,row >> data/rows.csv'], { status: 'preview' }],
  ['only deleted', 200, [`${CUT}; echo 'const id = 7;' > id.js`], { status: 'preview' }],
  ['only deleted from a long file', 90_000, [`${CUT}; echo 'const id = 7;' > id.js`], { status: 'preview' }],
  ['moved with others out of a file that grew', 90_000, [`${MOVE_MORE}; ${GROW}`], refusal],
  ['copied with others from a file that grew', 90_000, [`${COPY_MORE}; ${GROW}`], { status: 'preview' }],
])('undoing two ignored rows that were %s @posix @slow', async ([, rows, scripts, result]) => {
  const make = `(echo id,name,town; seq ${rows} | sed 's/.*/&,Name &,Town &/') > data/rows.csv`;
  const { preview } = await play([make, ...scripts]);
  expect(await preview(2)).toMatchObject(result);
});

test('going back takes out source whose built copy is gone @posix @slow', async () => {
  const { session } = await play(['seq -f "call number %g now" 9 > new.js; cp new.js tmp/built', ':', 'rm tmp/built']);
  expect(await session.restore({ kind: 'back', turn: 1, before: true })).toMatchObject({ status: 'done' });
});

test('the rest of a turn is undone once the ignored file has been moved back @posix @slow', async () => {
  const { session, sh } = await play([':', `mv data/db db; ${EDIT}`]);
  sh('mv db data/db');
  expect(await session.restore({ kind: 'undo', turn: 2 })).toMatchObject({ status: 'done' });
});
