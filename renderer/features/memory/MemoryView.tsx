import { Brain, CircleAlert, Download, Scissors, Upload } from 'lucide-react';
import { useState } from 'react';
import type { DamagedChart } from '../../../shared/memory';
import { count } from '../../../shared/words';
import type { Project } from '../../../shared/workspace';
import { useWorkspace } from '../../engine/workspace';
import { messageOf } from '../../lib/errors';
import { leavePage, showMemory } from '../../state/navigation';
import { useEscape } from '../../state/useEscape';
import { useViewCommands } from '../../state/view-commands';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { available } from '../../ui/command';
import { EmptyState } from '../../ui/EmptyState';
import { Loading } from '../../ui/Loading';
import { Charts } from './Charts';
import { exportChartsDialog, importChartsDialog, pruneChartsDialog, removeDamagedChartDialog } from './dialogs';
import { MeaningNotice } from './MeaningNotice';
import { useMemory } from './useMemory';

export function MemoryView({ project }: { project: Project }) {
  const [attempts, setAttempts] = useState(0);
  useEscape(leavePage);
  return <Page key={`${project.id} ${attempts}`} project={project} retry={() => setAttempts(attempts + 1)} />;
}

function Page({ project, retry }: { project: Project; retry: () => void }) {
  const { result, read } = useMemory(project.id);
  const memory = result.status === 'success' ? result.data : undefined;
  const { charts = [], checkouts = [], damaged = [] } = memory ?? {};
  const actions = available([
    memory && { title: 'Import', icon: Download, run: () => importChartsDialog.open({ checkouts }) },
    charts.length > 0 && { title: 'Export', icon: Upload, run: () => exportChartsDialog.open({ checkouts }) },
    charts.length > 0 && { title: 'Prune', icon: Scissors, run: () => pruneChartsDialog.open({ project }) },
  ]);
  useViewCommands(actions.map((action) => ({ ...action, title: `${action.title} charts…` })));

  return (
    <section aria-label="Memory" className="flex min-h-0 flex-1 flex-col">
      <header className="flex h-11.5 shrink-0 items-center gap-2.5 border-b pr-2.5 pl-3.5">
        <h1 className="shrink-0 font-semibold">Memory</h1>
        <ProjectChoice project={project} />
        <span className="flex-1 text-sm whitespace-nowrap text-muted">{memory && count(charts.length, 'chart')}</span>
        <div className="flex gap-0.5">
          {actions.map(({ title, icon, run }) => (
            <Button key={title} variant="quiet" icon={icon} onClick={run}>
              {title}…
            </Button>
          ))}
        </div>
      </header>
      {memory && <MeaningNotice hasCharts={charts.length > 0} />}
      {damaged.length > 0 && <Damaged project={project} files={damaged} />}
      {result.status === 'pending' && <Loading fill>Reading the memory… {read > 0 && count(read, 'chart')}</Loading>}
      {result.status === 'error' && (
        <EmptyState
          icon={CircleAlert}
          title="The memory cannot be read"
          actions={<Button onClick={retry}>Try again</Button>}
        >
          {messageOf(result.error)}
        </EmptyState>
      )}
      {memory && (charts.length > 0 ? <Charts project={project} memory={memory} /> : <NoCharts />)}
    </section>
  );
}

function ProjectChoice({ project }: { project: Project }) {
  const { projects } = useWorkspace();
  if (projects.length === 1) return <span className="truncate text-sm text-muted">{project.label}</span>;
  return (
    <select
      aria-label="Project"
      className="field w-40! truncate py-0.5!"
      value={project.id}
      onChange={(event) => showMemory(event.target.value)}
    >
      {projects.map(({ id, label }) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
    </select>
  );
}

function Damaged({ project, files }: { project: Project; files: DamagedChart[] }) {
  return (
    <Banner tone="attention">
      <p className="font-medium">Skipped {count(files.length, 'damaged chart file')}:</p>
      {files.map(({ file, problem }) => (
        <div key={file} className="flex items-center gap-2 text-sm">
          <p className="min-w-0 flex-1">
            <span className="font-mono">{file}</span> <span className="text-muted">{problem}</span>
          </p>
          <Button onClick={() => removeDamagedChartDialog.open({ project, file })}>Delete…</Button>
        </div>
      ))}
    </Banner>
  );
}

function NoCharts() {
  return (
    <EmptyState icon={Brain} title="Nothing is charted yet">
      Agents chart what was costly to find, and ask here before they search. Tell one to chart an answer, or run:
      <code className="mt-3 block rounded-md border bg-panel px-2.5 py-1.5 font-mono text-sm text-text">
        turnwise memory chart "QUESTION" --files A,B
      </code>
    </EmptyState>
  );
}
