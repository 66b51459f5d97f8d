import { expect, test } from 'vitest';
import { landingWorld } from '../testing';

test('a secret stays out when a stash takes its ignore rule away, in a session with no restore', async () => {
  const { open, history } = await landingWorld({ '.gitignore': 'build/\n' });
  const session = await open();
  await session.run('echo .env >> .gitignore; echo SECRET > .env');
  await session.run('git stash; echo b > b.txt');
  const { plan } = await session.landed();
  expect(plan.files.map(({ path }) => path)).toEqual(['b.txt']);
  expect(plan.leftOut).toContainEqual(expect.objectContaining({ kind: 'once-ignored' }));
  expect(history('--all')).not.toContain('SECRET');
});

test('a secret stays out when a scaffolder writes over .gitignore, and a file that is then added lands', async () => {
  const { open, history } = await landingWorld({ '.gitignore': '.env\nconfig.ts\n' });
  const session = await open();
  await session.run('echo SECRET > .env; echo some config > config.ts');
  await session.run('echo node_modules > .gitignore; git add config.ts');
  const { plan } = await session.landed();
  expect(plan.files.map(({ path }) => path)).toEqual(['.gitignore', 'config.ts']);
  expect(plan.leftOut).toMatchObject([{ kind: 'once-ignored', name: '.env' }]);
  expect(history('--all')).not.toContain('SECRET');
});

test('undoing a turn that stopped tracking files keeps them in the base, without what was typed into one since', async () => {
  const { open, history } = await landingWorld({ 'uv.lock': 'locked\n', config: 'sample\n' });
  const session = await open();
  await session.run('git rm -q --cached uv.lock config; printf "uv.lock\\nconfig\\n" > .gitignore');
  await session.run('echo SECRET > config; echo b > b.txt');
  await session.restore({ kind: 'undo', turn: 1 });
  const { plan } = await session.landed();
  expect(plan.files.map(({ path }) => path)).toEqual(['b.txt']);
  expect(plan.leftOut).toMatchObject([{ kind: 'once-ignored', name: 'config' }]);
  expect(history('--all')).not.toContain('SECRET');
});

test('a turn and its revert are both left out of the message, and a patch of an installed package is named', async () => {
  const { open } = await landingWorld({ '.gitignore': 'node_modules\n', a: 'a\n' });
  const session = await open();
  await session.turn(
    { a: 'a\nhelper\n', 'node_modules/.yarn-integrity': '', 'node_modules/x/index.js': '' },
    'Add a helper',
  );
  await session.turn({ a: 'a\n' }, 'No, revert that');
  await session.turn({ a: 'documented\na\n', 'node_modules/x/index.js': 'patched' }, 'Document it');
  expect((await session.landed()).plan).toMatchObject({
    message: 'Document it',
    leftOut: [{ kind: 'ignored', name: 'node_modules/x/index.js' }],
  });
});
