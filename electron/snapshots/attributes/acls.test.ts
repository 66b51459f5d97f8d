import { statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { xattr } from '../../../e2e/support/xattr';
import { start } from '../testing/start';
import { posixAcls } from './posix';
import { ownAcl, streamName } from './windows';

const ACL_TYPE_ACCESS = 0x8000;
/** Lets user 1234 read and write. */
const LINUX_ACL = '0200000001000600ffffffff02000600d204000004000000ffffffff10000600ffffffff20000000ffffffff';

test.runIf(process.platform === 'linux')(
  "the calls for macOS carry an ACL over, when given Linux's library",
  async () => {
    const p = await start({ a: '' });
    writeFileSync(p.path('é'), '');
    xattr().setAttributeSync(p.path('a'), 'system.posix_acl_access', Buffer.from(LINUX_ACL, 'hex'));
    const acls = posixAcls('libacl.so.1', ACL_TYPE_ACCESS);
    expect(acls.set(Buffer.from(p.path('é')), acls.get(p.path('a')))).toBe(true);
    expect(xattr().getAttributeSync(p.path('é'), 'system.posix_acl_access').toString('hex')).toBe(LINUX_ACL);
    expect(statSync(p.path('é')).mode & 0o777).toBe(0o660);
    expect([acls.get(p.path('absent')), acls.set(p.path('absent'), acls.get(p.path('a')))]).toEqual([undefined, false]);
  },
);

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
/** An entry's type, flags, size, rights and account: everyone may not write, and the system inherits all rights. */
const [DENY, INHERITED] = [
  '01 00 1400 02000000 010100000000000100000000',
  '00 10 1400 ff011f00 010100000000000512000000',
];
const descriptor = (control, acl) =>
  hex(`0100 ${control} 00000000 00000000 00000000 ${acl ? '14' : '00'}000000 ${acl}`);

test.each([
  ['only inherits', descriptor('0484', `0200 1c00 0100 0000 ${INHERITED}`), undefined],
  ['has no ACL', descriptor('0480', ''), undefined],
  [
    'adds an entry',
    descriptor('0484', `0200 3000 0200 0000 ${DENY} ${INHERITED}`),
    hex(`00 0200 1c00 0100 0000 ${DENY}`),
  ],
  ['inherits nothing', descriptor('0494', `0200 1c00 0100 0000 ${DENY}`), hex(`01 0200 1c00 0100 0000 ${DENY}`)],
  ['lets nobody in', descriptor('0494', '0200 0800 0000 0000'), hex('01 0200 0800 0000 0000')],
])('on Windows, a snapshot keeps what is its own of a file that %s', (_, bytes, kept) => {
  expect(ownAcl(bytes)).toEqual(kept);
});

test("a stream's name ends before its type, and a file's content is no stream", () => {
  const data = (name) => Buffer.concat([Buffer.alloc(8, 1), Buffer.from(`${name}\0left:over:`, 'utf16le')]);
  expect([':Zone.Identifier:$DATA', '::$DATA'].map((name) => streamName(data(name)))).toEqual([
    'Zone.Identifier',
    undefined,
  ]);
});
