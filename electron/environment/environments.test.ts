// @module-tag posix
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, symlinkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../e2e/support/repository';
import { script } from '../../e2e/support/script';
import { newWorld } from '../../e2e/support/world';
import { connect } from '../client/client';

/** Two projects, and an agent that writes its environment into its folder. */
function twoProjects() {
  const turnwise = newWorld();
  const [a, b] = ['a', 'b'].map((name) => turnwise.repository({ '.gitignore': 'seen*\n.envrc\n' }, name));
  const probe = path.join(turnwise.bin, 'probe');
  script(probe, `node -p 'JSON.stringify(process.env)' > seen.new; mv seen.new seen; exec sleep 300`);
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { probe: { command: probe } } }));
  appendFileSync(path.join(turnwise.home, '.profile'), "echo Welcome; export OF_LOGIN='two\nlines'\n");

  const seen = async ({ cwd }) => {
    const file = path.join(cwd, 'seen');
    await expect.poll(() => existsSync(file)).toBe(true);
    const env = JSON.parse(readFileSync(file, 'utf8'));
    rmSync(file);
    return env;
  };
  /** Runs `act` as from a shell that has these variables too. */
  const withVariables = async (variables, act) => {
    const before = { ...turnwise.env };
    Object.assign(turnwise.env, variables);
    try {
      return await act();
    } finally {
      for (const name of Object.keys(variables)) delete turnwise.env[name];
      Object.assign(turnwise.env, before);
    }
  };
  const command = (variables, args, cwd) => withVariables(variables, () => turnwise.json(args, cwd));
  const click = async (folder) => {
    const app = await connect(turnwise.data);
    const { id: projectId } = await app.api.projects.add({ folder });
    return app.api.sessions.create({ projectId, agent: 'probe' }).finally(() => app.close());
  };
  /** What a shell in `folder` has once direnv has loaded `envrc` there. */
  const direnv = (folder, envrc) => {
    writeFileSync(path.join(folder, '.envrc'), envrc);
    const run = (...args) => execFileSync('direnv', args, { cwd: folder, env: turnwise.env, stdio: 'pipe' });
    run('allow');
    return JSON.parse(run('export', 'json').toString());
  };
  return { turnwise, a, b, seen, withVariables, command, click, direnv };
}

const NEW = ['new', '--agent', 'probe'];

test('a session has the variables of its own command, and none of the command that started the engine @slow', async () => {
  const { turnwise, a, b, seen, command, click } = twoProjects();
  const ofA = { DATABASE_URL: 'of-a', ONLY_A: 'of-a', TZ: 'of-a', PATH: `/of-a/bin:${turnwise.env.PATH}` };
  const first = await command({ ...ofA, CLAUDECODE: '1' }, NEW, a);
  const inA = await seen(first);
  expect(inA).toMatchObject({ ...ofA, OF_LOGIN: 'two\nlines' });
  expect(inA).not.toHaveProperty('CLAUDECODE');

  const inB = await seen(await command({ DATABASE_URL: 'of-b' }, NEW, b));
  expect(inB).toMatchObject({ DATABASE_URL: 'of-b', OF_LOGIN: 'two\nlines' });
  expect(JSON.stringify(inB)).not.toContain('of-a');

  // The time zone is one of the few that the app's sessions could get from nowhere else.
  const { TZ: _, ...clicked } = await seen(await click(b));
  expect(clicked).toMatchObject({ OF_LOGIN: 'two\nlines', TURNWISE_HOME: turnwise.data.root });
  expect(JSON.stringify(clicked)).not.toContain('of-a');
});

test('git and its hooks get the variables of the session or of the landing, and of no other command @slow', async () => {
  const { turnwise, a, b, command } = twoProjects();
  const noted = path.join(turnwise.root, 'noted');
  for (const hook of ['post-checkout', 'pre-commit'])
    script(path.join(b, '.git/hooks', hook), `echo "${hook} $GIT_SSH_COMMAND$ONLY_A" >> ${noted}`);
  await command({ ONLY_A: 'of-a' }, NEW, a);
  const { cwd } = await command({ GIT_SSH_COMMAND: 'ssh -i b', GIT_DIR: path.join(a, '.git') }, NEW, b);
  writeFileSync(path.join(cwd, 'work.txt'), 'work\n');
  const identity = Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => ['NAME', 'EMAIL'].map((part) => [`GIT_${role}_${part}`, 'test'])),
  );
  await command({ ...identity, GIT_SSH_COMMAND: 'ssh -i now' }, ['land', '-m', 'Work'], cwd);
  expect(readFileSync(noted, 'utf8')).toBe('post-checkout ssh -i b\npre-commit ssh -i now\n');
});

test('a resume takes the variables of its command, unless that runs in another project, and none is stored @slow', async () => {
  const { turnwise, a, b, seen, command } = twoProjects();
  await command({}, NEW, b);
  const session = await command({ KEY: 'sk-first' }, NEW, a);
  await seen(session);
  for (const [cwd, expected] of [
    [a, 'sk-second'],
    [b, undefined],
  ]) {
    await turnwise.run(['stop']);
    await command({ KEY: 'sk-second' }, ['resume', '--session', session.id], cwd);
    expect((await seen(session)).KEY).toBe(expected);
  }
  expect(() => execFileSync('grep', ['-rqE', 'sk-(first|second)', turnwise.data.root])).toThrow('Command failed');
});

test('a session that the app resumes after a restart names the variables that it has lost @slow', async () => {
  const { turnwise, a, seen, command } = twoProjects();
  const session = await command({ KEY: 'sk-first', OF_LOGIN: 'overridden' }, NEW, a);
  await seen(session);
  expect(session.warnings).toEqual([]);
  await turnwise.run(['stop']);
  await turnwise.serve();
  const app = await connect(turnwise.data);
  const { warnings } = await app.api.sessions.resume({ sessionId: session.id }).finally(() => app.close());
  expect(warnings).toEqual([expect.stringMatching(/resumed without .* had set: OF_LOGIN, KEY\./)]);
  expect(() => execFileSync('grep', ['-rq', 'sk-first', turnwise.data.root])).toThrow('Command failed');
});

test("one project's direnv values reach no other, by a command or by the app @slow", async () => {
  const { turnwise, a, b, seen, withVariables, command, click, direnv } = twoProjects();
  turnwise.env.REGION = 'usual';
  const loaded = direnv(a, 'export DATABASE_URL=of-a REGION=of-a; PATH_add of-a');
  await withVariables({ ...loaded, OF_SERVE: 'meant' }, () => turnwise.serve());

  for (const session of [await command(loaded, NEW, a), await click(a)])
    expect(await seen(session)).toMatchObject({ DATABASE_URL: 'of-a', REGION: 'of-a' });
  const [asked, clicked] = [await seen(await command(loaded, [...NEW, '--repo', b], a)), await seen(await click(b))];
  for (const env of [asked, clicked]) {
    expect(env.REGION).toBe('usual');
    expect(JSON.stringify(env)).not.toMatch(/of-a|DIRENV/);
  }
  expect([asked.OF_SERVE, clicked.OF_SERVE]).toEqual([undefined, 'meant']);
});

test('opening one project from its shell gives that shell’s variables to it alone', async () => {
  const { turnwise, a, b, seen, withVariables, click } = twoProjects();
  mkdirSync(path.join(a, 'src'));
  await withVariables({ ONLY_A: 'of-a' }, () => turnwise.serve([path.join(a, 'src')]));
  expect([(await seen(await click(a))).ONLY_A, (await seen(await click(b))).ONLY_A]).toEqual(['of-a', undefined]);
});

test.for([[[]], [['serve']]])(
  'starting the app with %j in a project keeps that shell’s variables to it',
  async ([args]) => {
    const { turnwise, a, b, seen, withVariables, click } = twoProjects();
    await withVariables({ ONLY_A: 'of-a' }, () => turnwise.serve(args, a));
    expect([(await seen(await click(b))).ONLY_A, (await seen(await click(a))).ONLY_A]).toEqual([undefined, 'of-a']);
  },
);

test("starting the app in the user's own worktree of a project keeps that shell’s variables to the project", async () => {
  const { turnwise, a, b, seen, withVariables, click } = twoProjects();
  execFileSync('git', ['worktree', 'add', '--quiet', '../own'], { cwd: a, env: turnwise.env });
  await withVariables({ ONLY_A: 'of-a' }, () => turnwise.serve(['serve'], path.join(a, '../own')));
  expect([(await seen(await click(a))).ONLY_A, (await seen(await click(b))).ONLY_A]).toEqual(['of-a', undefined]);
});

test('a named pipe called .envrc does not hold up a session', async () => {
  const { a, seen, command } = twoProjects();
  execFileSync('mkfifo', [path.join(a, '.envrc')]);
  expect(await seen(await command({ OWN: 'yes' }, NEW, a))).toMatchObject({ OWN: 'yes' });
});

test('memory asks the repository that it runs in, whatever GIT_DIR says', async () => {
  const { turnwise, a, b, command } = twoProjects();
  const question = 'Where are the ignore rules?';
  await command({ GIT_DIR: path.join(b, '.git') }, ['memory', 'chart', question, '--files', '.gitignore'], a);
  const lists = [await turnwise.run(['memory', 'list'], a), await turnwise.run(['memory', 'list'], b)];
  expect(lists.map(({ stdout }) => stdout.includes(question))).toEqual([true, false]);
});

/** A project whose tracked `.envrc` is allowed, and the variables of a terminal that has loaded it. */
function withTrackedEnvrc(envrc, ignored = {}) {
  const world = twoProjects();
  const folder = world.turnwise.repository(
    { '.gitignore': 'seen*\n.env\n.envrc.local\n.venv\n', '.envrc': envrc },
    'c/shop',
  );
  writeFiles(folder, ignored);
  return { ...world, folder, terminal: world.direnv(folder, envrc) };
}

test("a command's own variables hold over those of an .envrc @slow", async () => {
  const { turnwise, folder, terminal, seen, command } = withTrackedEnvrc(
    'export URL=pg://production DB_PATH=/production.db GONE=production HERE=$PWD\nPATH_add tools\n',
  );
  const own = { URL: 'pg://scratch', DB_PATH: '/scratch.db' };
  const { GONE: _, ...rest } = terminal;
  const session = await command({ ...rest, ...own, PATH: `/venv:${terminal.PATH}` }, NEW, folder);
  const env = await seen(session);
  expect([env.GONE, env]).toMatchObject([undefined, { ...own, HERE: session.cwd }]);
  expect(env.PATH.split(':').slice(0, 2)).toEqual(['/venv', `${session.cwd}/tools`]);
  expect(env.PATH).not.toContain(`${folder}/tools`);

  const script = await command(own, NEW, folder);
  expect(await seen(script)).toMatchObject({
    ...own,
    GONE: 'production',
    PATH: expect.stringMatching(`^${script.cwd}/tools:.*${turnwise.bin}`),
  });
});

test("a worktree has nothing that its own .envrc does not give, and no part of the main checkout's virtual environment @slow", async () => {
  const { turnwise, folder, terminal, seen, command } = withTrackedEnvrc(
    '[ ! -d .git ] || export URL=production\nunset KEY\nsource_env_if_exists .venv/bin/activate\nexport OURS=1\n',
    { '.venv/pyvenv.cfg': 'home = /usr/bin\n', '.venv/bin/activate': 'export VIRTUAL_ENV=main\n' },
  );
  const given = async (variables) => {
    const { URL, KEY, VIRTUAL_ENV, OURS } = await seen(await command(variables, NEW, folder));
    return { URL, KEY, VIRTUAL_ENV, OURS };
  };
  expect(terminal).toMatchObject({ URL: 'production', VIRTUAL_ENV: 'main' });
  expect([await given(terminal), await given({ KEY: 'secret' })]).toEqual([{ OURS: '1' }, { OURS: '1' }]);
  execFileSync('direnv', ['deny'], { cwd: folder, env: turnwise.env });
  expect(await given(terminal)).toEqual({});
});

test('an .envrc gives a worktree what it reads from ignored files @slow', async () => {
  const { folder, terminal, seen, command, click } = withTrackedEnvrc(
    'export HOST=staging\nsource_env_if_exists .envrc.local\ndotenv\n[ -f seen.sh ] && . ./seen.sh\nexport URL=pg://$(cat "$PWD/seen.key")@$HOST:$PORT/$NAME\n',
    { '.envrc.local': 'export HOST=mine\n', '.env': 'NAME=shop\n', 'seen.sh': 'PORT=1\n', 'seen.key': 'key' },
  );
  for (const session of [await command(terminal, NEW, folder), await click(folder)])
    expect(await seen(session)).toMatchObject({ URL: 'pg://key@mine:1/shop' });
});

test('a worktree gets the ignored files whose names an .envrc computes, and none that it only mentions @slow', async () => {
  const used = {
    'seen.development': 'export A=a\n',
    'seen.d/b c.sh': 'export B=b\n',
    'seen.c': 'c',
    'seen.e': 'e',
    'seen.f': 'f\n',
    'seen.g': 'g',
    'seen.h': 'h',
    'seen.json': '{}',
    'seen.i': 'i\n',
    'seen.l1': 'l\n',
    'seen.l2': 'm\n',
    'seen.n': 'n\n',
    'seen.d/j': 'j',
    'seen.d/k.sh': 'name=j; export J=$(<"seen.d/$name")\n',
  };
  const unused = { 'seen.production': 'export A=production\n', 'seen.old': 'old', 'seen.never': 'never' };
  const { folder, terminal, seen, command, click } = withTrackedEnvrc(
    `source "seen.\${APP_ENV:-development}" # not < seen.old
    for file in seen.d/*.sh; do . "$file" 2> /dev/null; done
    ROOT=$(pwd)
    say() { cat "$@"; }
    read -r F < "$ROOT/seen.f"
    export F C=$(say "$PWD"/seen.c 2>&1) E=$(cat $(pwd)/seen.e) G=$(<seen.g) H=$(cd seen.d && cat ../seen.h)
    export CREDENTIALS=$ROOT/seen.json
    for part in l1 l2; do read -r line < "seen.$part"; export L=$L$line; done
    [ ! -f seen.production ] || chmod 600 seen.production
    for file in seen.old seen.e; do [ $file = seen.old ] || read -r line < "\${UNSET:-$file}"; done
    if false; then while read -r line; do :; done < seen.never; fi
    first() { read -r N < "seen.$1"; export N; }; [ "$DEPLOY" = production ] || first n
    while read -r line; do export I=$line; done < seen.i
    if [ -n "$DEPLOY" ]; then source seen.never; export $(xargs < seen.production); fi\n`,
    { ...used, ...unused },
  );
  for (const session of [await command(terminal, NEW, folder), await click(folder)]) {
    expect(await seen(session)).toMatchObject({
      A: 'a',
      B: 'b',
      C: 'c',
      E: 'e',
      F: 'f',
      G: 'g',
      H: 'h',
      I: 'i',
      J: 'j',
      L: 'lm',
      N: 'n',
    });
    const copied = Object.keys({ ...used, ...unused }).filter((file) => existsSync(`${session.cwd}/${file}`));
    expect(copied).toEqual(Object.keys(used));
  }
});

test('an .envrc reads what lies above the main checkout, and works all else out in the worktree @slow', async () => {
  const { turnwise, folder, terminal, seen, command } = withTrackedEnvrc(
    `strict_env; source_up
    branch=$(git branch --show-current | tr / _)
    if [ $branch = main ]; then export TOKEN=production; fi
    use db
    export PLAIN=placeholder HOST=\${HOST}_$branch
    if [ -f ../shared.env ]; then dotenv ../shared.env; fi
    export BY_CAT="it's $(cat ../note)" BY_PWD=$(cat "$(dirname "$PWD")/note") BY_FIND=$(< "$(find_up note)") # don't mind "this
    for file in '../loop.sh'; do [[ -f $file ]] && . "$file"; done; export BY_LOOP=$declared
    [[ ! -f ../note ]] || export BY_INPUT=$(< "$PWD/../note"); export AS_TEXT=sqlite:../note BY_ROOT=$(cat "$(git rev-parse --show-toplevel)/../note")
    source_env .envrc.local\n`,
    {
      '../.envrc': 'export HOST=above; use_db() { export DB=db_$branch; }\n',
      '../shared.env': 'PLAIN=shared\n',
      '../note': 'noted\n',
      '../loop.sh': 'declare declared=noted\n',
      '.envrc.local': 'export LOCAL=$(cat ../note)\n',
    },
  );
  writeFiles(turnwise.data.root, { '.envrc': 'export HOST=other OTHER=other\n' });
  for (const env of [{}, terminal]) {
    const session = await command(env, NEW, folder);
    const [branch, got] = [session.branch.replace('/', '_'), await seen(session)];
    const noted = { BY_CAT: "it's noted", BY_PWD: 'noted', BY_FIND: 'noted', BY_LOOP: 'noted', LOCAL: 'noted' };
    expect(got).toMatchObject({ DB: `db_${branch}`, HOST: `above_${branch}`, PLAIN: 'shared', ...noted });
    expect(got).toMatchObject({ AS_TEXT: 'sqlite:../note', BY_ROOT: 'noted', BY_INPUT: 'noted' });
    expect([got.TOKEN, got.OTHER, got.BASH_ENV]).toEqual([undefined, undefined, undefined]);
  }
});

test('an .envrc gets settings from behind a link, and from above its checkout @slow', async () => {
  const { folder, seen, command } = withTrackedEnvrc(
    'dotenv_if_exists\ndotenv ../shared.env\nexport DB=${DB:-app_$(basename $PWD)} FLAGS=$FLAGS-x\n',
    {
      'seen.dev': 'LINKED=yes\n',
      '../shared.env': 'ABOVE=yes\n',
    },
  );
  symlinkSync('seen.dev', `${folder}/.env`);
  const session = await command({}, NEW, folder);
  const own = { DB: `app_${path.basename(session.cwd)}`, FLAGS: '-x' };
  expect(await seen(session)).toMatchObject({ LINKED: 'yes', ABOVE: 'yes', ...own });
});

test("what an .envrc takes from above its checkout is unloaded in a session's shell, and reaches no other project @slow", async () => {
  const { turnwise, b, folder, terminal, seen, command } = withTrackedEnvrc(
    'source_up\nexport URL=of-shop DB=${DB:-sqlite:///$PWD/db}\nPATH_add tools\n',
    {
      '../.envrc': 'export ABOVE=of-shop\n',
    },
  );
  const session = await command(terminal, NEW, folder);
  const env = await seen(session);
  expect(env).toMatchObject({ URL: 'of-shop', ABOVE: 'of-shop', DB: `sqlite:///${session.cwd}/db` });
  expect(env.PATH).not.toContain(folder);
  const unloading = execFileSync('direnv', ['export', 'json'], { cwd: turnwise.root, env, stdio: 'pipe' });
  expect(JSON.parse(unloading.toString())).toMatchObject({ URL: null, ABOVE: null, DIRENV_DIR: null });
  expect(JSON.stringify(await seen(await command(env, NEW, b)))).not.toContain('of-shop');
});

test("direnv's hook in a session's shell still reads what lies above the main checkout @slow", async () => {
  const { b, folder, seen, command } = withTrackedEnvrc('source_up\nsource ../more.sh\ndotenv_if_exists\n', {
    '../.envrc': 'export ABOVE=yes\n',
    '../more.sh': 'export MORE=yes\n',
  });
  const session = await command({}, NEW, folder);
  const env = await seen(session);
  writeFiles(session.cwd, { '.env': 'NEW=yes\n' });
  const reload = execFileSync('direnv', ['export', 'json'], { cwd: session.cwd, env, stdio: 'pipe' });
  expect({ ...env, ...JSON.parse(reload.toString()) }).toMatchObject({ ABOVE: 'yes', MORE: 'yes', NEW: 'yes' });
  expect(Object.keys(await seen(await command(env, NEW, b))).join()).not.toContain('DIRENV');
});

test.for([
  ['[[ ! -f ../note || -d no ]] || export V=noted', /sets V in the main checkout, but not/],
  ['[[ -f ../note && -d . ]] || export V=default', /wrong value for V\./],
  ['export V=$(head ../note || echo default)', /wrong value for V\./],
  ['export V=${PWD%/*}/data', /wrong value for V\./],
  ['export V=$(sh seen.sh)', /wrong value for V\./],
  ['source_up; source ../.envrc; export V=$(git branch --show-current)', /^$/],
])('the variables that `%s` may get wrong in a worktree are named @slow', async ([envrc, warning]) => {
  const { folder, command } = withTrackedEnvrc(`${envrc}\nexport SAME=same HERE=$PWD\n`, {
    '../note': 'noted',
    '../.envrc': 'export ABOVE=yes\n',
    'seen.sh': 'cat ../note || echo default',
  });
  expect((await command({}, NEW, folder)).warnings.join()).toMatch(warning);
});

test('scripts that an .envrc sources in a worktree have their arguments, their names and `set -a` @slow', async () => {
  const { folder, seen, command } = withTrackedEnvrc(
    `strict_env; set -a; source seen.env; set +a
    export FED=$(< seen.env tr a-z A-Z) HERE=$(<<< here tr a-z A-Z)
    use_stage() { source seen.sh; export INHERITED=$GOT; . -- seen.sh given; }; use stage staging
    if [[ -f ../note ]]; then export ABOVE=$(< ../note) SELF=$(basename "\${BASH_SOURCE[0]}"); fi\n`,
    { 'seen.env': 'ALL=yes\n', 'seen.sh': 'export GOT=${1:-dev}\n', '../note': 'noted' },
  );
  const session = await command({}, NEW, folder);
  const env = await seen(session);
  expect(env).toMatchObject({ ALL: 'yes', INHERITED: 'staging', GOT: 'given', ABOVE: 'noted', SELF: '.envrc' });
  expect(env).toMatchObject({ FED: 'ALL=YES', HERE: 'HERE' });
  expect([session.warnings, Object.keys(env).filter((name) => name.startsWith('turnwise_'))]).toEqual([[], []]);
});

test('an .envrc is loaded once in the main checkout, and writes its own files in a worktree @slow', async () => {
  const { folder, seen, command } = withTrackedEnvrc(
    `echo >> seen.loads # not > seen.sh
    [ -f .env ] || echo "DATA=$PWD/data" > .env
    [ -f seen.sh ] || echo 'Run: echo export KEY=yours > seen.sh'
    dotenv; source seen.sh\n`,
    { 'seen.sh': 'export KEY=mine\n' },
  );
  rmSync(`${folder}/seen.loads`);
  const session = await command({}, NEW, folder);
  expect(await seen(session)).toMatchObject({ DATA: `${session.cwd}/data`, KEY: 'mine' });
  expect([readFileSync(`${folder}/seen.loads`, 'utf8'), session.warnings]).toEqual(['\n', []]);

  appendFileSync(`${folder}/.env`, 'BY_HAND=yes\n');
  expect((await command({}, NEW, folder)).warnings).toEqual([expect.stringMatching(/sets BY_HAND .* writes \.env/)]);
});

test("a copied file that leads a worktree's variable into the main checkout is named @slow", async () => {
  const { folder, command } = withTrackedEnvrc('dotenv_if_exists\n');
  writeFiles(folder, { '.env': `DATA=${folder}/data\nPORT=1\n` });
  expect((await command({}, NEW, folder)).warnings).toEqual([expect.stringMatching(/value for DATA\. It reads \.env/)]);
});

test('a variable that the set-up provides for is not missed @slow', async () => {
  const { turnwise, folder, seen, command } = withTrackedEnvrc('source_env_if_exists .venv/activate\n', {
    '.venv/pyvenv.cfg': 'home = /usr/bin\n',
    '.venv/activate': 'export VENV=main\n',
    '.turnwise.json': JSON.stringify({ setup: 'mkdir .venv; echo export VENV=own > .venv/activate' }),
  });
  await turnwise.run(['trust'], folder);
  const session = await command({}, NEW, folder);
  expect([(await seen(session)).VENV, session.warnings]).toEqual(['own', []]);
});
