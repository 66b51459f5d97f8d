import { config } from 'zod';

// Shared modules build their schemas as they load. Zod would try `eval` for them, which the page's policy forbids.
config({ jitless: true });
