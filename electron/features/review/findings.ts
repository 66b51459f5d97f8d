import type { Finding } from '../../../shared/reviewer';

export interface PlacedFinding extends Finding {
  /** The version of a changed file that has those lines, or empty if there is none. */
  blob: string;
  lines: string[];
}
