import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../e2e/support/repository';
import { newWorld } from '../../e2e/support/world';
import { pageServer } from './page';

test('the page is served whatever the range, and nothing beside it', async () => {
  const { home } = newWorld();
  writeFiles(home, { 'page/index.html': 'the page', 'secret.txt': 'sesame', 'page-old/secret.txt': 'sesame' });
  const server = createServer(pageServer(path.join(home, 'page'))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const ask = async (options) => {
    const [response] = await once(request({ host: '127.0.0.1', port, agent: false, ...options }).end(), 'response');
    return `${response.statusCode} ${await text(response)}`.trim();
  };

  for (const range of ['bytes=5-2', 'bytes=-1-', 'bytes=x', 'bytes=0-99999999999999999999']) {
    expect(await ask({ headers: { range } })).toBe('200 the page');
  }
  for (const up of ['/../', '/%2e%2e/', '/..%2f', '/..\\', '/../page-old/', '/%00', '/%']) {
    expect([up, await ask({ path: `${up}secret.txt` })]).toEqual([up, '404']);
  }
  expect(await ask({ method: 'DELETE' })).toBe('405');
});
