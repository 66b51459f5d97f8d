import type { ProjectConfig } from '../../../shared/checks';

export const canRun = ({ status, checks }: ProjectConfig) => status === 'trusted' && checks.length > 0;

export const trustedChecks = (config: ProjectConfig | null | undefined) =>
  config && canRun(config) ? config.checks : [];
