// @module-tag posix
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { canMount, MOUNT_NAMESPACE } from '../../../e2e/support/mounts';
import { CLI } from '../../../e2e/support/turnwise';
import { newWorld } from '../../../e2e/support/world';

/** Runs commands after a turn has ended on a full disk, which only their namespace sees. Returns what they put in `$OUT`. */
function onFullDisk(commands: string) {
  const turnwise = newWorld();
  const script = `
    turnwise() { "$NODE" "$CLI" "$@"; }
    mount -t tmpfs -o size=20m tmpfs "$TURNWISE_HOME"
    trap 'turnwise stop' EXIT
    cd "$(turnwise new --agent shell --name Full | tail -n 1)"
    turnwise turn start --prompt One
    seq 9999 > one.txt
    cat /dev/zero > "$TURNWISE_HOME/fill" || :
    turnwise turn end || :
    ${commands}
    turnwise --json list --session Full > "$OUT/turns"`;
  const env = { ...turnwise.env, NODE: process.execPath, CLI, OUT: turnwise.root };
  execFileSync('unshare', [...MOUNT_NAMESPACE, 'sh', '-ec', script], {
    cwd: turnwise.repository(),
    env,
    stdio: 'pipe',
  });
  return (name: string) => readFileSync(path.join(turnwise.root, name), 'utf8');
}

test.runIf(canMount)('closing on a full disk changes nothing, and keeps the turn once there is room @slow', () => {
  const output = onFullDisk(`
    turnwise close 2> "$OUT/close" || :
    turnwise close --remove-worktree 2> "$OUT/remove" || :
    turnwise land 2> "$OUT/land" || :
    turnwise --json sessions > "$OUT/sessions"
    rm "$TURNWISE_HOME/fill"
    turnwise close
    turnwise stop`);
  for (const name of ['close', 'remove']) expect(output(name)).toMatch(/was not closed.* is full. Nothing was changed/);
  expect(output('land')).toMatch(/the disk is full\./i);
  expect(JSON.parse(output('sessions'))).toMatchObject([{ state: 'idle' }]);
  expect(JSON.parse(output('turns'))).toMatchObject([{ outcome: 'done', files: ['one.txt'] }]);
});

test.runIf(canMount)('stopping on a full disk keeps the turn that had ended @slow', () => {
  const output = onFullDisk('turnwise stop; rm "$TURNWISE_HOME/fill"');
  expect(JSON.parse(output('turns'))).toMatchObject([{ outcome: 'done', files: ['one.txt'] }]);
});
