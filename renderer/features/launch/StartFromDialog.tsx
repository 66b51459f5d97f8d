import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleDot, GitBranch, GitPullRequest } from 'lucide-react';
import { useMemo } from 'react';
import type { StartingPoint } from '../../../shared/forge';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { search } from '../../lib/search';
import { Modal } from '../../ui/Dialog';
import { Loading } from '../../ui/Loading';
import { Note } from '../../ui/Note';
import { Picker } from '../../ui/Picker';
import { newSessionDialog } from './dialogs';
import { setSource } from './form';

const KINDS = {
  pr: { Icon: GitPullRequest, name: 'pull request' },
  issue: { Icon: CircleDot, name: 'issue' },
  branch: { Icon: GitBranch, name: 'branch' },
};

const textOf = (item: StartingPoint) =>
  `${KINDS[item.kind].name} ${item.kind === 'branch' ? `${item.name} ${item.subject}` : `#${item.number} ${item.title} ${item.author}`}`;

/** `#2` means the second, before the twentieth. */
function find(items: StartingPoint[], query: string) {
  const isMeant = (item: StartingPoint) => 'number' in item && String(item.number) === query.trim().replace(/^#/, '');
  return search(items, query, textOf).toSorted((a, b) => Number(isMeant(b)) - Number(isMeant(a)));
}

/** Shows the branches that git knows at once, and the rest as it arrives. */
export function StartFromDialog({ project }: { project: Project }) {
  const projectId = project.id;
  const useBranches = (fetch: boolean) =>
    useQuery({
      queryKey: ['forge', 'branches', projectId, fetch],
      queryFn: ({ signal }) => api.forge.branches({ projectId, fetch }, { signal }),
    });
  const [known, fetched] = [useBranches(false), useBranches(true)];
  const ofForge = useQuery({
    queryKey: ['forge', 'items', projectId],
    queryFn: ({ signal }) => api.forge.items({ projectId }, { signal }),
  });
  const branches = (fetched.data ?? known.data)?.items;
  // What arrives late goes last, so that the row under the cursor stays.
  const items = useMemo(() => [...(branches ?? []), ...(ofForge.data?.items ?? [])], [branches, ofForge.data]);

  const pick = useMutation({
    mutationFn: async (item: StartingPoint) => {
      const issue = item.kind === 'issue' ? await api.forge.issue({ projectId, number: item.number }) : undefined;
      return { item, prompt: issue?.prompt };
    },
  });
  const choose = (item: StartingPoint) =>
    pick.mutate(item, {
      onSuccess({ prompt }) {
        setSource(projectId, item, prompt);
        newSessionDialog.open({ project });
      },
    });
  const problems = [pick, known, fetched, ofForge].flatMap(({ error }) => error?.message ?? []);
  const notes = [...new Set([...problems, fetched.data?.problem, ofForge.data?.problem])].filter(Boolean);
  const isLoading = fetched.isPending || ofForge.isPending || pick.isPending;
  return (
    <Modal wide label={`Start from a branch, a pull request or an issue of ${project.label}`}>
      <Picker
        label="Branches, pull requests and issues"
        placeholder="Search branches, pull requests and issues"
        items={items}
        find={find}
        pending={
          isLoading && (
            <div className="px-3.5 py-2.5">
              <Loading>{pick.isPending ? 'Reading the issue…' : 'Fetching…'}</Loading>
            </div>
          )
        }
        onPick={choose}
      >
        {(item) => <Row item={item} />}
      </Picker>
      {notes.length > 0 && (
        <div className="flex max-h-40 shrink-0 flex-col gap-2 overflow-y-auto border-t p-2.5">
          {notes.map((note) => (
            <Note key={note} tone="info">
              {note}
            </Note>
          ))}
        </div>
      )}
    </Modal>
  );
}

function Row({ item }: { item: StartingPoint }) {
  const { Icon, name } = KINDS[item.kind];
  const isBranch = item.kind === 'branch';
  return (
    <>
      <Icon className="text-muted" />
      <span className="max-w-1/2 shrink-0 truncate font-mono text-sm">{isBranch ? item.name : `#${item.number}`}</span>
      <bdi className={`flex-1 truncate text-left ${isBranch ? 'text-muted' : ''}`}>
        {isBranch ? item.subject : item.title}
      </bdi>
      <span className="shrink-0 text-sm text-muted">
        {isBranch ? (item.remote ? 'remote branch' : name) : `${name} by ${item.author}`}
      </span>
    </>
  );
}
