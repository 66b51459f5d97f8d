import type { Adapter } from './adapter';
import { claude } from './claude/claude';
import { codex } from './codex/codex';
import { copilot } from './copilot/copilot';
import { opencode } from './opencode/opencode';

export const adapters: Adapter[] = [claude, codex, copilot, opencode];
