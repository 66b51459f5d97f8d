import { expect, test } from 'vitest';
import { parseLsof, parseNetstat, parseProcNet } from './listeners';

const LISTINGS = {
  '/proc': () =>
    parseProcNet(`  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:0BB8 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 11 1 0 100 0 0 10 0
   1: 0100007F:0BB8 0100007F:C350 01 00000000:00000000 00:00000000 00000000  1000        0 33 1 0 100 0 0 10 0
   2: 0201A8C0:0050 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 44 1 0 100 0 0 10 0
   0: 00000000000000000000000001000000:1435 ${'0'.repeat(32)}:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 22 1`),
  lsof: () => parseLsof('p11\nf20\nn*:3000\nf21\nn192.168.1.2:80\np22\nf9\nn[::1]:5173\n'),
  netstat: () =>
    parseNetstat(
      [
        '  TCP    0.0.0.0:3000     0.0.0.0:0        ABHÖREN         11',
        '  TCP    127.0.0.1:3000   127.0.0.1:50000  HERGESTELLT     33',
        '  TCP    [::1]:5173       [::]:0           ABHÖREN         22',
      ].join('\r\n'),
    ),
};

test.for(Object.entries(LISTINGS))('%s gives the ports that listen on loopback', ([, parse]) => {
  expect(parse()).toEqual([
    { port: 3000, onIpv4: true, holder: '11' },
    { port: 5173, onIpv4: false, holder: '22' },
  ]);
});
