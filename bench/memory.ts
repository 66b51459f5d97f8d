import { setTimeout } from 'node:timers/promises';
import { Session } from './session';

// Run as a process of its own, with --expose-gc. Prints the megabytes that a session in the given folder leaves in use.
const session = await Session.open(process.argv[2]!);
await session.capture();
const peak = process.resourceUsage().maxRSS / 1024;
gc?.();
// V8 hands freed pages back to the system in the background.
await setTimeout(1000);
const { rss, heapUsed } = process.memoryUsage();
console.log(JSON.stringify({ rss: rss / 2 ** 20, heap: heapUsed / 2 ** 20, peak }));
await session.close();
