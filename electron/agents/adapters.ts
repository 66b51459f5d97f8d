import { claude } from './claude/claude';
import { codex } from './codex/codex';
import type { Adapter } from './common/adapter';
import { copilot } from './copilot/copilot';
import { opencode } from './opencode/opencode';

export const adapters: Adapter[] = [claude, codex, copilot, opencode];
