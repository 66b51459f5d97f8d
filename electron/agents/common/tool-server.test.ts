import { expect, test } from 'vitest';
import { pastProxy } from './tool-server';

const both = (hosts) => ({ NO_PROXY: hosts, no_proxy: hosts });

test.each([
  [{ NO_PROXY: 'corp' }, {}],
  [{ HTTP_PROXY: '' }, {}],
  [{ https_proxy: 'proxy' }, both('127.0.0.1')],
  [{ ALL_PROXY: 'proxy', no_proxy: 'corp' }, both('corp,127.0.0.1')],
  [{ HTTP_PROXY: 'proxy', NO_PROXY: '*' }, both('*')],
  [
    { HTTP_PROXY: 'proxy', NO_PROXY: 'a', no_proxy: 'b' },
    { NO_PROXY: 'a,127.0.0.1', no_proxy: 'b,127.0.0.1' },
  ],
])("loopback joins the user's own exemptions from a proxy: %j", (env, added) => {
  expect(pastProxy(env, { url: 'http://127.0.0.1:1/mcp' })).toEqual(added);
});
