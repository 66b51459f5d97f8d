import { onTestFinished } from 'vitest';
import type { TrackOptions } from '../capture/capturer';
import { Project } from './project';

/** A project with these files committed, which is removed after the test. */
export async function start(files: Record<string, string | Buffer> = {}, options?: Partial<TrackOptions>) {
  const project = new Project().init(files);
  onTestFinished(() => project.remove());
  await project.open(options);
  return project;
}
