import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { partsOf } from './parts';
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
  const found = { hasKey: false, length: 0 };
  for await (const part of partsOf(readerOf(bytes))) {
    found.hasKey ||= part.hasText && part.bytes.includes(KEY);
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
  'tar c photo bundle.zip | xz',
])('a key is found in `%s` @posix', async (script) => {
  expect((await read(await made(script))).hasKey).toBe(true);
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
