import { spawnSync } from 'node:child_process';

/** The arguments of `unshare` under which a test can mount a small disk that nothing else sees. */
export const MOUNT_NAMESPACE = ['--user', '--map-root-user', '--mount'];

export const canMount =
  spawnSync('unshare', [...MOUNT_NAMESPACE, 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;
