// Test files share a process, since starting one and loading its packages costs more than most files' tests.
// This runs before each file, which thus gets our own modules anew, and nothing that an earlier one stubbed.
import { vi } from 'vitest';

vi.resetModules();
vi.restoreAllMocks();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
vi.useRealTimers();
