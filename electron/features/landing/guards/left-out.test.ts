import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, git, readFiles } from '../../../../e2e/support/repository';
import { newWorld, shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

const named = ({ leftOut }) => leftOut.map(({ kind, name }) => `${kind} ${name}`);
const INIT = 'git -c protocol.file.allow=always submodule update --init lib';

async function withSubmodules() {
  const world = await landingWorld();
  const library = createRepository(`${world.repository}-library`, { 'lib.txt': 'lib\n', 'other.txt': 'other\n' });
  world.colleague(`for name in lib empty; do git -c protocol.file.allow=always submodule add '${library}' $name; done`);
  return { ...world, session: await world.open() };
}

test('work in a submodule, or hidden from git, is named in every state of the session @slow', async () => {
  const { api, project, session, open } = await withSubmodules();
  await session.run(INIT);
  expect(await session.land()).toMatchObject({ status: 'nothing', plan: { leftOut: [] } });
  const work = `echo new > empty/new.txt; echo edit > lib/lib.txt; echo new > lib/new.txt
    git update-index --skip-worktree a.txt; git update-index --assume-unchanged .gitmodules; echo edit > a.txt`;
  await session.run(work);
  const inSubmodules = ['submodule empty/new.txt', 'submodule lib/lib.txt', 'submodule lib/new.txt'];
  expect(named(await session.plan())).toEqual(['hidden a.txt', ...inSubmodules]);

  await api.sessions.close({ sessionId: session.id });
  await api.snapshots.sweep({ early: project.id });
  expect([(await session.now()).expired, named(await session.plan())]).toEqual([
    true,
    ['hidden a.txt', ...inSubmodules],
  ]);

  const removed = await open();
  await removed.run(`${INIT}; ${work}`);
  await api.sessions.close({ sessionId: removed.id, removeWorktree: true, force: true });
  expect(named(await removed.plan())).toEqual(['not-on-branch a.txt', ...inSubmodules]);
});

test("a submodule's commit lands only once others can fetch it @slow", async () => {
  const { api, repository, session, open, sh } = await withSubmodules();
  const commit = `${INIT}; cd lib; echo $PWD > lib.txt; git commit -am Inner`;
  await session.run(commit);
  expect(await session.land()).toMatchObject({
    status: 'refused',
    reason: expect.stringMatching(/lib is at .* never pushed/),
  });

  const removed = await open();
  await removed.run(`${commit}; cd ..; git commit -am Move`);
  await api.sessions.close({ sessionId: removed.id, removeWorktree: true, force: true });
  expect(await removed.land()).toMatchObject({ status: 'refused', reason: expect.stringContaining('lib is at') });

  sh('git -C lib push origin HEAD:refs/heads/inner', session.cwd);
  expect((await session.landed()).plan.leftOut).toEqual([]);
  expect(git(repository, 'rev-parse', 'main:lib')).toBe(git(path.join(session.cwd, 'lib'), 'rev-parse', 'HEAD'));
});

test.for(['stays', 'is removed'])("a landing asks the submodule's remote, where the worktree %s @slow", async (how) => {
  const { api, repository, session, sh } = await withSubmodules();
  const library = `${repository}-library`;
  await session.run('cd lib; echo mine > lib.txt; git commit -am Mine; git push origin HEAD:refs/heads/f');
  if (how !== 'stays') await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  sh('git branch -m f g; git switch g; git commit --allow-empty -m Later; git switch -', library);
  expect(await session.land({ dryRun: true })).toMatchObject({ status: 'preview', plan: { notes: [], leftOut: [] } });
  sh('git branch -D g', library);
  expect(await session.land()).toMatchObject({ status: 'refused', reason: expect.stringContaining('no longer has') });

  sh(`mv '${library}' '${library}-offline'`);
  expect((await session.landed()).plan.notes).toEqual([expect.stringContaining('could not be asked')]);
  sh('git -C lib gc --prune=now; git submodule update lib');
  expect(readFiles(repository)['lib/lib.txt']).toBe('mine\n');
});

test('a commit that no clone has lands only if the remote has it @slow', async () => {
  const { repository, session, sh } = await withSubmodules();
  const library = `${repository}-library`;
  const commit = sh('git commit-tree -p HEAD -m Newer HEAD^{tree}', library).trim();
  await session.run(`git submodule deinit lib; git update-index --cacheinfo 160000,${commit},lib`);
  expect(await session.land()).toMatchObject({ reason: expect.stringContaining('no clone here has') });
  sh(`git branch newer ${commit}`, library);
  await session.landed();
  expect(git(path.join(repository, 'lib'), 'rev-parse', `refs/turnwise/landed/${commit}`)).toBe(commit);
});

test("the commit of a submodule's own submodule must be there to fetch too @slow", async () => {
  const { repository, session } = await withSubmodules();
  const inner = createRepository(`${repository}-inner`, { 'inner.txt': 'inner\n' });
  const push = 'git commit -am Move; git push origin HEAD:refs/heads/f';
  await session.run(`cd lib; git -c protocol.file.allow=always submodule add '${inner}' inner
    git -C inner commit --allow-empty -m Mine; ${push}`);
  expect(await session.land()).toMatchObject({ reason: expect.stringMatching(/lib\/inner is at .* never pushed/) });
  await session.run('git -C lib/inner push origin HEAD:refs/heads/f');
  expect((await session.landed()).plan.leftOut).toEqual([]);
});

test.for([
  ['checked out', ':', /added\/inner is at .* never pushed/],
  [
    'in no clone',
    'git submodule deinit -f inner; rm -rf "$(git rev-parse --git-path modules)"',
    /inner .* remote lacks/,
  ],
])('so must that of a submodule inside a new one, which is %s @slow', async ([, then, reason]) => {
  const { repository, open, sh } = await landingWorld(undefined, newWorld());
  const [outer, inner] = ['outer', 'inner'].map((name) => createRepository(`${repository}-${name}`, { [name]: name }));
  sh('git config --global protocol.file.allow always');
  const session = await open();
  await session.run(`git submodule add '${outer}' added; cd added; git submodule add '${inner}' inner
    git -C inner commit --allow-empty -m Mine; git clone --bare inner '${inner}-copy'
    git commit -am Add; git push origin HEAD:refs/heads/f; ${then}`);
  expect(await session.land()).toMatchObject({ status: 'refused', reason: expect.stringMatching(reason) });
  sh(`git pull '${inner}-copy'; git commit --allow-empty -m Later`, inner);
  expect((await session.landed()).plan.notes).toEqual([]);
});

test("a commit that a submodule's HEAD has left is named, but not one that was amended @slow", async () => {
  const { api, session } = await withSubmodules();
  await session.run(`cd lib; echo mine > lib.txt; git commit -am Draft; git commit --amend -m Mine
    git push origin HEAD:refs/heads/f`);
  expect(named(await session.plan())).toEqual([]);
  await session.run('(cd lib; echo more > lib.txt; git commit -am More); git submodule update lib');
  expect(named(await session.plan())).toEqual(['submodule-commits lib/']);
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  expect(named(await session.plan())).toEqual(['submodule-commits lib/']);
});

test("a nested repository's other branch is named until it is merged @slow", async () => {
  const session = await (await landingWorld()).open();
  await session.run(`git init app; cd app; echo a > a; git add .; git commit -m A
    git switch -c f; echo f > f; git add .; git commit -m F; git switch -`);
  expect(named(await session.plan())).toEqual(['nested-commits app/']);
  await session.run('git -C app merge f');
  expect(named(await session.plan())).toEqual([]);
});

test('a change that only the index has is named, and is staged again after a resume @slow', async () => {
  const { api, open } = await landingWorld();
  const session = await open();
  await session.run('echo x > x; sed -i 1s/.*/one/ a.txt; git add .; rm x; sed -i 20s/.*/twenty/ a.txt');
  expect(named((await session.landed()).plan)).toEqual(['staged x']);
  await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  expect(named(await session.plan())).toEqual(['staged x']);
  await api.sessions.resume(session);
  expect([git(session.cwd, 'status', '--short'), git(session.cwd, 'show', ':x')]).toEqual(['MM a.txt\nAD x', 'x']);
  expect(await session.land()).toMatchObject({ status: 'nothing' });
});

test('a staged draft that was edited or undone since is not named', async () => {
  const { open } = await landingWorld();
  const session = await open();
  await session.run('echo draft > x; git add x; echo final > x');
  await session.run('echo y > y; git add y');
  await session.undo(2);
  expect((await session.plan()).leftOut).toEqual([]);
});

test("a submodule's stash and ignored files are named, and its commits count after it is deinitialised @slow", async () => {
  const { session, open } = await withSubmodules();
  await session.run(`${INIT}; cd lib; echo edit > lib.txt; git stash`);
  expect(named(await session.plan())).toEqual(['submodule-commits lib/']);
  await session.run('cd lib; git stash drop; echo "*" > .gitignore');
  expect(named(await session.plan())).toEqual(['ignored lib/.gitignore']);

  const other = await open();
  const deinit = 'git submodule deinit --force lib';
  await other.run(`${INIT}; (cd lib; git switch -c mine; echo mine > lib.txt; git commit -am Mine); ${deinit}`);
  expect(named(await other.plan())).toEqual(['submodule-commits lib/']);
  await other.run(`${INIT}; git -C lib switch mine; git commit -am Move; ${deinit}`);
  expect(await other.land()).toMatchObject({ status: 'refused', reason: expect.stringContaining('never pushed') });
});

test('unpushed commits of a submodule that was removed are named, also once all else has landed @slow', async () => {
  const { session, sh } = await withSubmodules();
  await session.run(`${INIT} empty; (cd lib; echo mine > lib.txt; git commit -am Mine); git rm --force lib empty`);
  expect(named((await session.landed()).plan)).toEqual(['submodule-commits lib/']);
  expect(await session.land()).toMatchObject({ status: 'nothing', plan: { leftOut: [{ name: 'lib/' }] } });
  sh(
    'git --git-dir="$(git rev-parse --git-path modules/lib)" --work-tree=. push origin HEAD:refs/heads/x',
    session.cwd,
  );
  expect(named(await session.plan())).toEqual([]);
});

test('a submodule that the base has moved stays there, though its checkout lags @slow', async () => {
  const { repository, session, colleague } = await withSubmodules();
  await session.run(`${INIT}; echo b > b.txt`);
  colleague('cd lib; echo fix > lib.txt; git commit -am Fix; git push origin HEAD:refs/heads/fix; cd ..', 'Bump');
  // Unlike an update, git's own merge leaves the submodule behind.
  await session.run('git merge main');
  expect((await session.landed()).plan).toMatchObject({ files: [{ path: 'b.txt' }], leftOut: [] });
  expect(git(repository, 'status', '--porcelain')).toBe('');

  await session.run(
    'cd lib; git switch -c mine; echo mine > other.txt; git commit -am Mine; git switch --detach HEAD~',
  );
  expect(named(await session.plan())).toEqual(['submodule-commits lib/']);
  await session.run('cd lib; git switch mine; git push origin mine');
  expect(await session.land()).toMatchObject({ status: 'reverts', plan: { reverts: [{ subject: 'Bump' }] } });
});

test('a secret stays out when a restore takes its ignore rule away, until it is added @slow', async () => {
  const { repository, open, colleague, history } = await landingWorld();
  const session = await open();
  await session.turn({ '.gitignore': '.env\nkeys/\n' });
  await session.turn({ '.env': 'SECRET\n', 'keys/a': 'SECRET\n', 'b.txt': 'b\n' });
  await session.undo(1);
  colleague('echo c > c.txt');
  await session.update();
  expect(named((await session.landed({ mode: 'commits' })).plan)).toEqual(['once-ignored .env', 'once-ignored keys/']);
  expect(history('--all')).not.toContain('SECRET');

  await session.run('echo a public note > keys/b; git add keys/b; echo an edited note > keys/b');
  await session.landed();
  expect(readFiles(path.join(repository, 'keys'))).toEqual({ b: 'an edited note\n' });
});

test('a gitlink on the branch of a removed worktree lands as the files of the last snapshot', async () => {
  const { api, repository, open } = await landingWorld();
  const session = await open();
  await session.run(
    'git init web; cd web; echo app > app.js; git add .; git commit -m App; cd ..; git add web; git commit -m Link',
  );
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  expect((await session.landed()).plan.leftOut).toEqual([]);
  expect(git(repository, 'ls-files')).toBe('a.txt\nweb/app.js');
});

test.for(['squash', 'commits'] as const)('a folder with its own .git lands as plain files (%s) @slow', async (mode) => {
  const { api, repository, open, colleague, history } = await landingWorld();
  const session = await open();
  await session.run(`
    made() { git init -q "$1"; echo "$1" > "$1/app.js"; git -C "$1" add .; git -C "$1" commit -m Scaffold; }
    made added; made unlinked; git add --all; git commit -m Links; rm -rf unlinked/.git
    made web; made web/inner; echo '*.log' > web/.gitignore; echo noise > web/a.log
    git init -q fresh; echo fresh > fresh/app.js
    git worktree add --detach .trees/side`);
  const { plan } = await session.landed({ mode });
  const files = [
    'a.txt',
    'added/app.js',
    'fresh/app.js',
    'unlinked/app.js',
    'web/.gitignore',
    'web/app.js',
    'web/inner/app.js',
  ];
  expect([Object.keys(readFiles(repository)), named(plan)]).toEqual([files, ['repository .trees/side/']]);
  expect(plan.notes).toEqual([expect.stringContaining('plain files')]);
  expect(history()).not.toContain('Subproject');

  await session.run('git worktree remove .trees/side; echo more >> web/app.js');
  colleague('echo c > c.txt');
  if (mode === 'commits') await session.update();
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  expect((await session.landed()).plan).toMatchObject({ files: [{ path: 'web/app.js' }], leftOut: [] });
});

test('work on another branch, on none or in the stash is named until the session has it @slow', async () => {
  const { api, repository, open, colleague, sh } = await landingWorld();
  sh('git switch -c theirs');
  colleague('echo theirs > theirs.txt');
  sh('git switch main');
  const session = await open();
  const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -m ${name}`;
  await session.run(`git switch theirs; git switch -; git switch -c feature; ${commit('x')}; git switch -`);
  await session.run(`git worktree add -b side ../side; (cd ../side; ${commit('y')})`);
  await session.run(`git switch --detach; ${commit('z')}; git switch -; echo s > s; git stash -u`);
  await session.run(`${commit('dropped')}; git reset --hard HEAD~`);
  const detached = sh('git log -g -1 --grep-reflog="commit: z" --format=%H', session.cwd).slice(0, 12);
  expect(await session.land()).toMatchObject({ status: 'nothing' });
  expect(named(await session.plan())).toEqual([
    'branch feature',
    'branch side',
    `detached ${detached}`,
    'stash stash@{0}',
  ]);

  await session.run(`git merge --squash side; git commit -m y; git cherry-pick ${detached}; git stash apply`);
  expect(named(await session.plan())).toEqual(['branch feature']);
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  expect(named(await session.plan())).toEqual(['branch feature']);
  git(repository, 'merge', 'feature');
  expect(named(await session.plan())).toEqual([]);
});

test('a branch that no longer agrees with the last snapshot does not count as all the work @slow', async () => {
  const { api, repository, open } = await landingWorld({ 'a.txt': lines(), 'old.txt': 'old\n' });
  const session = await open();
  await session.run('echo "*.txt text" > .gitattributes; printf "b\\r\\n" > b.txt; rm old.txt');
  await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  expect(named(await session.plan())).toEqual([]);
  git(repository, 'branch', '--force', session.branch!, 'main');
  expect(await session.land()).toMatchObject({ status: 'nothing' });
  expect(named(await session.plan())).toEqual(
    ['.gitattributes', 'b.txt', 'old.txt'].map((file) => `not-on-branch ${file}`),
  );
});

test('an ignored file that a turn wrote is named whatever it is called, unless it is reproducible @slow', async () => {
  const rules = 'build/\ndist/\nout/\ntmp/\nnode_modules/\n__pycache__/\n.env\n*.log\n*.swp\n*.local.*\n/src/*.js\n';
  const files = { '.gitignore': rules, 'src/index.ts': 'index\n', 'src/a.py': 'a\n' };
  const { api, repository, open, sh } = await landingWorld(files);
  sh('echo KEY=1 > .env');
  const session = await open();

  await session.run(`cp '${repository}/.env' .`);
  const work = [
    'config.local.json',
    'dist/results.csv',
    'out/report.html',
    'out/results.json',
    'src/build/compile.ts',
    'tmp/plan.md',
  ];
  const few = ['build/Dockerfile', 'build/deploy.js'];
  const built = ['dist/index.js', 'dist/index.d.ts', 'dist/index.html', 'dist/assets/app.css', 'src/index.js'];
  const unnamed = [
    'node_modules/a/index.ts',
    'node_modules/.yarn-integrity',
    'src/__pycache__/a.pyc',
    'run.log',
    '.a.swp',
  ];
  await session.turn(Object.fromEntries([...work, ...few, ...built, ...unnamed].map((name) => [name, 'text\n'])));
  const expected = [
    ...work.map((file) => `ignored ${file}`),
    ...[...few, 'dist/', 'src/index.js'].map((file) => `build-output ${file}`),
  ];
  expect(named(await session.plan())).toEqual(expected);
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  expect(named(await session.plan())).toEqual(expected);
});

test('work that the base has taken out, or that is in an extra folder, is named @slow', async () => {
  const { turnwise, open, sh } = await landingWorld();
  const extra = turnwise.repository({ 'e.txt': 'e\n' }, 'extra');
  const session = await open({ addDirs: [extra] });
  await session.run(`echo b > b.txt; echo c > c.txt; echo edit > '${extra}/e.txt'`);
  await session.landed();
  sh('git rm -q b.txt; git commit -qm Remove');
  expect(named(await session.plan())).toEqual(['taken-off b.txt', `extra-folder ${extra}/e.txt`]);
});
