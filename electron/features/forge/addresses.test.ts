import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { compareLink } from './addresses';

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

test.for([
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop/compare/main...t/a%23b?expand=1'],
  ['ssh://git@ssh.github.com:443/acme/shop', 'https://github.com/acme/shop/compare/main...t/a%23b?expand=1'],
  [
    'https://oauth2:p@ss@gitlab.example.com:8443/group/sub/shop.git/?token=x',
    'https://gitlab.example.com:8443/group/sub/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=t%2Fa%23b&merge_request%5Btarget_branch%5D=main',
  ],
  ['git@bitbucket.org:acme/shop.git', 'https://bitbucket.org/acme/shop/pull-requests/new?source=t%2Fa%23b&dest=main'],
  ['ssh://git@codeberg.org:2222/acme/shop.git', 'https://codeberg.org/acme/shop/compare/main...t/a%23b'],
  ['/srv/shop.git', null],
  ['C:\\repos\\shop.git', null],
  ['file:///srv/shop.git', null],
])('the compare link of %s', ([remote, link]) => expect(compareLink(remote!, 'main', 't/a#b')).toBe(link));
