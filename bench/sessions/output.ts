/** A coloured line of about 100 bytes, like those of a build. */
export const logLine = (n: number) =>
  `\x1b[32m✓\x1b[0m ${String(n).padStart(7, '0')} compiled \x1b[1msrc/features/cart/total.ts\x1b[0m in 12 ms, with 3 modules and no warnings\n`;

/** An agent that, once prompted, prints 50 KB a second in 20 bursts. */
export const PRINTER = `
  const burst = Buffer.from(${JSON.stringify(logLine(0))}.repeat(${Math.round(2500 / Buffer.byteLength(logLine(0)))}));
  process.stdin.once('data', () => setInterval(() => process.stdout.write(burst), 50));`;
