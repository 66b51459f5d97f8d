import path from 'node:path';
import { expect, test } from 'vitest';
import { labelOf } from './label';

const native = (root) => path.normalize(root);

test('a label has only the parent folders that tell a project apart', () => {
  const labels = {
    '/me/blog': 'blog',
    '/me/work/shop': 'work/shop',
    '/a/code/shop': 'a/code/shop',
    '/b/code/shop': 'b/code/shop',
    '/shop': '/shop',
    '/': '/',
  };
  const roots = Object.keys(labels).map(native);
  expect(roots.map((root) => labelOf(root, roots))).toEqual(Object.values(labels).map(native));
});
