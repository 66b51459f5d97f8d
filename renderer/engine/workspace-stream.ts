import { replaceEqualDeep } from '@tanstack/react-query';
import type { Api } from '../../shared/contract';
import { followWorkspace, type Workspace } from '../../shared/workspace';

/** Yields the whole workspace after each change. Its preferences are a new object only when one of them has changed. */
export async function* watchWorkspace(api: Api): AsyncGenerator<Workspace> {
  let last: Workspace | undefined;
  for await (const workspace of followWorkspace(await api.engine.watch())) {
    last = { ...workspace, preferences: replaceEqualDeep(last?.preferences, workspace.preferences) };
    yield last;
  }
}
