import type Libsql from 'libsql';
import { createRequire } from 'node:module';
import { messageOf, Refusal } from './refusal';

export type Connection = Libsql.Database;
export type Statement = Libsql.Statement;

let Database: typeof Libsql | undefined;

/** The library loads on first use, since a failed `import` would end the process before it could say why. */
export const openSqlite = (file: string, options?: Libsql.Options): Connection =>
  new (Database ??= load())(file, options);

function load(): typeof Libsql {
  const { report, platform, arch } = process;
  const getReport = report.getReport.bind(report);
  // The loader first tells glibc from musl by a whole diagnostic report, and then corrects that guess by a quicker test.
  if (platform === 'linux' && (arch === 'x64' || arch === 'arm64')) {
    report.getReport = () => {
      report.getReport = getReport;
      return {};
    };
  }
  try {
    return createRequire(import.meta.url)('libsql');
  } catch (error) {
    throw new Refusal(`Turnwise cannot load its database library. ${whyNotLoaded(error, platform, arch)}`);
  } finally {
    report.getReport = getReport;
  }
}

/** The cause and the cure, which the system's own messages do not give. */
export function whyNotLoaded(error: unknown, platform: NodeJS.Platform, arch: string): string {
  const { code } = error as NodeJS.ErrnoException;
  if (platform === 'win32' && arch === 'arm64') {
    return 'It has no build for Windows on ARM. Use the x64 installer, or install Turnwise again with an x64 Node.';
  }
  if (platform === 'win32' && code === 'ERR_DLOPEN_FAILED') {
    return 'It needs the Visual C++ runtime. Run `winget install Microsoft.VCRedist.2015+.x64`, and start Turnwise again.';
  }
  if (code === 'MODULE_NOT_FOUND') {
    return `Its build for ${platform} on ${arch} is not installed. Install Turnwise again with an ${arch} Node, and without \`--omit=optional\`.`;
  }
  return messageOf(error);
}
