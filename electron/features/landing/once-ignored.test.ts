import { expect, test } from 'vitest';
import { landingWorld } from './testing';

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
  await session.run('echo SECRET > .env; echo config > config.ts');
  await session.run('echo node_modules > .gitignore; git add config.ts');
  const { plan } = await session.landed();
  expect(plan.files.map(({ path }) => path)).toEqual(['.gitignore', 'config.ts']);
  expect(plan.leftOut).toMatchObject([{ kind: 'once-ignored', name: '.env' }]);
  expect(history('--all')).not.toContain('SECRET');
});
