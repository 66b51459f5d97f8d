import { Session } from './session';

// Runs as a process of its own, with --expose-gc. Prints the megabytes in use after a first snapshot of a folder.
const session = await Session.open(process.argv[2]!);
await session.capture();
const rss = process.memoryUsage().rss / 2 ** 20;
const peak = process.resourceUsage().maxRSS / 1024;
gc?.();
console.log(JSON.stringify({ rss, peak, heap: process.memoryUsage().heapUsed / 2 ** 20 }));
await session.close();
