import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { compareLink } from './forge';

test("every spelling of a remote gives its repository's page, without the credentials", () => {
  const login = fc.constantFrom('', 'git@', 'me:secret@', 'me:se%40cret@');
  const form = fc.constantFrom('https://LOGINHOST/PATH', 'ssh://LOGINHOST:22/PATH', 'LOGINHOST:PATH');
  const name = fc.stringMatching(/^[a-z][\w-]{0,8}$/);
  const ending = fc.constantFrom('', '.git', '/', '.git/');
  const property = fc.property(form, login, name, ending, (shape, user, repository, end) => {
    const remote = shape.replace('LOGIN', user).replace('HOST', 'git.example.com');
    expect(compareLink(remote.replace('PATH', `acme/${repository}${end}`), 'main', 'work')).toBe(
      `https://git.example.com/acme/${repository}/compare/main...work`,
    );
  });
  fc.assert(property, SEEDED);
});

test('any remote and branch give a web address or nothing', () => {
  const remote = textOf('https://', 'ssh://', 'javascript:', 'git@', 'gitlab.com', 'github.com:', 'a/b.git');
  const property = fc.property(remote, textOf(), (url, branch) => {
    expect(compareLink(url, 'main', branch) ?? 'https://none').toMatch(/^https?:\/\/\S+$/);
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});
