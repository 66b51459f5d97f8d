import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../base/refusal';
import { Project } from './project';

// `small` is the folder or the store, on a disk of 4 MB. Tries a restore with that disk full, then with room.
const [dir, small = ''] = process.argv.slice(2);
const project = new Project(dir);

await project.init({ a: 'old\n', z: randomBytes(300_000) }).open();
const wanted = project.disk();
const turn = await project.turn(() => {
  project.write({ a: 'new\n' });
  project.delete('z');
});
const many = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`many/${index}`, randomBytes(2000)]));
project.write(many);
const before = project.disk();

// Room for the first file, but not for the second.
const [filler, spare] = [join(small, small === project.root ? '.git' : '', 'filler'), join(small, 'spare')];
writeFileSync(spare, randomBytes(100_000));
try {
  writeFileSync(filler, Buffer.alloc(5 << 20));
} catch {
  rmSync(spare);
}
const error = await project.undo(turn).then(() => 'none', messageOf);
const unchanged = isDeepStrictEqual(project.disk(), before);
const partialPacks = readdirSync(join(project.storeDir, 'objects', 'pack')).filter((name) => name.startsWith('tmp_'));

rmSync(filler);
await project.undo(turn);
project.delete('many');
console.log(JSON.stringify({ error, unchanged, partialPacks, restored: isDeepStrictEqual(project.disk(), wanted) }));
await project.store.close();
