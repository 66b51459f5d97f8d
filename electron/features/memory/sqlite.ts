import type Libsql from 'libsql';
import { createRequire } from 'node:module';

/**
 * Loads libsql without two costs that every question would pay. An `import` scans its source for exports. On Linux, its
 * loader first tells glibc from musl by a whole diagnostic report, and then corrects that guess by a quicker test.
 */
function load(): typeof Libsql {
  const { report, platform, arch } = process;
  const getReport = report.getReport.bind(report);
  if (platform === 'linux' && (arch === 'x64' || arch === 'arm64')) {
    report.getReport = () => {
      report.getReport = getReport;
      return {};
    };
  }
  try {
    return createRequire(import.meta.url)('libsql');
  } finally {
    report.getReport = getReport;
  }
}

export const Database = load();
