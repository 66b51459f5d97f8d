// @module-tag posix
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { canMount, MOUNT_NAMESPACE } from '../../e2e/support/mounts';
import { CLI } from '../../e2e/support/turnwise';
import { newWorld } from '../../e2e/support/world';

/** Runs commands in an open turn, with the data folder on a small disk. Gives what each `keep NAME COMMAND` printed. */
function onSmallDisk(commands: string) {
  const turnwise = newWorld();
  const script = `
    turnwise() { "$NODE" "$CLI" "$@"; }
    fill() { cat /dev/zero >> "$TURNWISE_HOME/fill" || :; }
    keep() { to="$OUT/$1"; shift; turnwise "$@" > "$to" 2>&1 && echo "exit 0" >> "$to" || echo "exit $?" >> "$to"; }
    mount -t tmpfs -o size=20m tmpfs "$TURNWISE_HOME"
    trap 'turnwise stop' EXIT
    cd "$(turnwise new --agent shell --name Full | tail -n 1)"
    turnwise turn start --prompt One
    seq 9999 > one.txt
    ${commands}`;
  const env = { ...turnwise.env, NODE: process.execPath, CLI, OUT: turnwise.root };
  execFileSync('unshare', [...MOUNT_NAMESPACE, 'sh', '-ec', script], {
    cwd: turnwise.repository(),
    env,
    stdio: 'pipe',
  });
  const output = (name: string) => readFileSync(path.join(turnwise.root, name), 'utf8');
  return { output, isFull: `because the disk of ${turnwise.data.root} is full` };
}

test.runIf(canMount)('a stop that finds its reserve taken says that a turn was not saved @slow', () => {
  // A second name keeps the reserve's room in use, as a program that took it at once would.
  const { output, isFull } = onSmallDisk(`
    ln "$TURNWISE_HOME/scratch/reserve" "$TURNWISE_HOME/taken"
    fill
    mv one.txt late.txt
    turnwise turn end || :
    keep stop stop
    rm "$TURNWISE_HOME/fill"
    keep show show 1`);
  expect(output('stop')).toContain(`could not save a turn in 1 session, ${isFull}`);
  expect(output('stop')).toMatch(/exit 1\n$/);
  expect(output('show')).toContain('late.txt');
});

test.runIf(canMount)('with no engine and no room, stop succeeds and other commands name the folder @slow', () => {
  const { output, isFull } = onSmallDisk(`
    turnwise turn end
    turnwise stop
    fill
    keep list list
    keep stop stop
    rm "$TURNWISE_HOME/fill"
    keep show show 1`);
  expect(output('list')).toBe(
    `Turnwise cannot start, ${isFull}. Nothing was lost. Free some space, and try again.\nexit 1\n`,
  );
  expect(output('stop')).toBe('No engine is running.\nexit 0\n');
  expect(output('show')).toContain('Turn 1 (done)');
});

test.runIf(canMount)('a clean-up without room says so, and works once there is some @slow', () => {
  const { output, isFull } = onSmallDisk(`
    turnwise turn end
    turnwise turn start --prompt Two
    fill
    keep full gc
    rm "$TURNWISE_HOME/fill"
    keep later gc`);
  expect(output('full')).toContain(`The snapshots could not be cleaned up, ${isFull}`);
  expect(output('full')).not.toContain('pack-objects');
  expect(output('later')).toMatch(/exit 0\n$/);
});
