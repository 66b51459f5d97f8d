/** After a version of 4 bytes, each entry has a tag and rights of 2 bytes each, and the id of a user or group. */
const [HEADER, ENTRY] = [4, 8];
const [NAMED_USER, NAMED_GROUP] = [2, 8];

/** By a key that sorts in the order which the system demands. */
function entriesOf(acl = ''): Map<number, string> {
  const [bytes, entries] = [Buffer.from(acl, 'base64'), new Map<number, string>()];
  for (let at = HEADER; at + ENTRY <= bytes.length; at += ENTRY)
    entries.set(bytes.readUInt16LE(at) * 2 ** 32 + bytes.readUInt32LE(at + 4), bytes.toString('hex', at, at + ENTRY));
  return entries;
}

/** Takes back what changed for each named user and group. The other entries follow the file's permissions. All in base64. */
export function mergeLinuxAcls(...versions: [pre: string | undefined, post: string | undefined, now: string]): string {
  const [pre, post, now] = [entriesOf(versions[0]), entriesOf(versions[1]), entriesOf(versions[2])];
  const keys = [...new Set([...pre.keys(), ...now.keys()])].sort((a, b) => a - b);
  const entries = keys.map((key) => {
    const isNamed = [NAMED_USER, NAMED_GROUP].includes(Math.floor(key / 2 ** 32));
    return (isNamed && now.get(key) === post.get(key) ? pre : now).get(key) ?? '';
  });
  const header = Buffer.from(versions[2], 'base64').subarray(0, HEADER);
  return Buffer.concat([header, Buffer.from(entries.join(''), 'hex')]).toString('base64');
}
