import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { partsOf, textOf } from './parts';
import { readerOf } from './reader';

const KEY = 'SECRET4f9a1c7e2b8d6a3f5e0c';
const PACKERS = ['gzip', 'xz', 'bzip2', 'zstd'];

/** What `script` prints, beside a long `text` that ends with the key, a `photo`, and a `bundle.zip` of both. */
const made = (script) =>
  inTemporaryFolder(async (cwd) => {
    const text = Buffer.from(`${Array.from({ length: 200_000 }, (_, n) => `row ${n}\n`).join('')}${KEY}\n`);
    const files = { photo: randomBytes(200_000), text };
    for (const [name, bytes] of Object.entries({ ...files, 'bundle.zip': zipSync(files, { level: 1 }) }))
      writeFileSync(`${cwd}/${name}`, bytes);
    execFileSync('sh', ['-ec', `(${script}) > made`], { cwd, env: { PATH: process.env.PATH } });
    return readFileSync(`${cwd}/made`);
  });

async function read(bytes) {
  const found = { hasKey: false, isUnread: false, length: 0 };
  for await (const part of partsOf(readerOf(bytes))) {
    found.hasKey ||= part.hasText && textOf(part.bytes).includes(KEY);
    found.isUnread ||= !!part.isUnread;
    found.length += part.bytes.length;
  }
  return found;
}

test.for([
  ...PACKERS.flatMap((pack) => [
    `${pack} < text`,
    `echo first | ${pack}; ${pack} < text`,
    `tar c photo text | ${pack}`,
    `${pack} < text > inner; tar c photo inner | ${pack}`,
  ]),
  'cat bundle.zip',
  'iconv -t UTF-16LE text',
  'iconv -t UTF-16BE text | gzip',
  'tar c photo bundle.zip | xz',
])('a key is found in `%s` @posix', async (script) => {
  expect((await read(await made(script))).hasKey).toBe(true);
});

test.for([
  ...PACKERS.flatMap((pack) => [
    `echo '#!/bin/sh'; tar c photo text | ${pack} -1`,
    `cat photo; echo ${KEY} | ${pack}; cat photo`,
    `echo 'base64 -d <<EOF'; tail -n 99 text | ${pack} | base64 | tr -d =; echo EOF`,
  ]),
  'echo exit; tar c photo text',
  `echo '!<arch>'; xz -1 < text`,
  'seq 50000; cat bundle.zip; echo done',
  'base64 bundle.zip',
  '(seq 50000; gzip < text) | base64 -w 0',
  '(echo exit; xz -1 < text) > run; tar c photo run | xz -1',
  'printf https://example.com/a/; tail text | gzip | base64 -w 0 | tr +/ -_',
  `tail -n 999 text | gzip | base64 | sed 's/.*/  "&" +\\r/'`,
  `tail -n 999 text | gzip | base64 | sed 's/$/\\\\n/' | tr -d '\\n'`,
])('a key is found in the archive within `%s` @posix', async (script) => {
  expect(await read(await made(script))).toMatchObject({ hasKey: true, isUnread: false });
});

test.for([
  ['echo exit; xz -C sha256 < photo', true],
  ['cat photo; xz -C sha256 < photo', true],
  ['xz -C sha256 < photo | base64', true],
  [
    String.raw`cat photo; printf '\037\213\010\0007z\274\257\047\034\000\3757zXZ\000PK\003\004PK\005\006'; cat photo`,
    false,
  ],
  [String.raw`printf 'An archive starts with\n!<arch>\nor BZh91AY&SY\n'`, false],
  [`echo '!<arch>'; cat photo`, false],
  [`echo '# v2 git bundle'; cat photo`, true],
  ['base64 photo', false],
])('whether `%s` has an archive that cannot be read: %s @posix', async ([script, isUnread]) => {
  expect(await read(await made(script))).toMatchObject({ isUnread });
});

test.for(PACKERS)('a file of %s that is cut short or damaged is read up to there @posix', async (pack) => {
  const whole = await made(`(echo ${KEY}; seq 900000) | ${pack} -1`);
  const cut = whole.subarray(0, whole.length * 0.7);
  for (const bytes of [cut, Buffer.concat([cut, Buffer.alloc(9000, 7)])]) expect((await read(bytes)).hasKey).toBe(true);
});

test('a zip archive is read to its end, whatever its files are named', async () => {
  const zip = zipSync({ '../rows': Buffer.from(`${'a row\n'.repeat(7_000_000)}${KEY}`) }, { level: 1 });
  expect((await read(Buffer.from(zip))).hasKey).toBe(true);
});

test('an xz file that is left half read does not hold up the next @posix', async () => {
  const bytes = await made('tar c text photo | xz -1');
  for await (const { hasText } of partsOf(readerOf(bytes))) if (hasText) break;
  expect((await Promise.all([read(bytes), read(bytes)])).map(({ hasKey }) => hasKey)).toEqual([true, true]);
});

test.for(['bzip2', 'zstd'])('a small file of %s that stands for 100 GB is left @posix @slow', async (pack) => {
  const one = await made(`head -c 100000000 /dev/zero | ${pack}`);
  const { length } = await read(Buffer.concat(Array(1000).fill(one)));
  expect(length).toBeLessThan(2 ** 30);
});
