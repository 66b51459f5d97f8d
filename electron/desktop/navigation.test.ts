import { expect, test } from 'vitest';
import { opensOutside, sameOrigin } from './navigation';

test("only the app's own origin stays in the window", () => {
  const urls = [
    'http://127.0.0.1:4000/x',
    'http://127.0.0.1:40001/',
    'http://127.0.0.1:4000@example.com/',
    'file:///',
    '',
  ];
  expect(urls.filter((url) => sameOrigin(url, 'http://127.0.0.1:4000/#token=t'))).toEqual([urls[0]]);
});

test('only web and mail links open outside', () => {
  const safe = ['https://example.com', 'HTTP://example.com', 'mailto:a@example.com'];
  expect([...safe, 'file:///bin/sh', 'javascript:1', 'smb://host', 'about:blank', ''].filter(opensOutside)).toEqual(
    safe,
  );
});
