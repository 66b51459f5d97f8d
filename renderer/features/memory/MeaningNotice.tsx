import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useState } from 'react';
import type { MeaningStatus } from '../../../shared/memory';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import { mutateOnce } from '../../lib/mutation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { ProgressBar } from '../../ui/ProgressBar';

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/** Says why only keywords answer, for as long as that is so. */
export function MeaningNotice({ hasCharts }: { hasCharts: boolean }) {
  const [status, setStatus] = useState<MeaningStatus>();
  useStream('meaning', (options) => api.memory.meaning(undefined, options), setStatus);
  const fetching = useMutation({ mutationFn: () => api.memory.fetchModel() });
  const fetchButton = (label: string) => (
    <Button pending={fetching.isPending} onClick={() => mutateOnce(fetching)}>
      {label}
    </Button>
  );

  switch (status?.state) {
    case 'off':
      return <Banner tone="info">Only keywords are matched, since the local model is turned off in Settings.</Banner>;
    case 'fetching':
      return (
        <Banner
          tone="info"
          icon={Download}
          actions={
            <ProgressBar label="The model's download" done={status.done} total={status.total} className="w-32" />
          }
        >
          {`Fetching the model for recall by meaning: ${megabytes(status.done)} of ${megabytes(status.total)} MB. Until then, only keywords are matched.`}
        </Banner>
      );
    case 'missing': {
      const problem = fetching.error?.message ?? status.problem;
      const size = `${megabytes(status.total)} MB`;
      const need = hasCharts
        ? `Recall by meaning needs a model of ${size}.`
        : `The first chart fetches a model of ${size} for recall by meaning.`;
      return (
        <Banner tone={problem ? 'attention' : 'info'} actions={fetchButton(problem ? 'Try again' : 'Fetch it now')}>
          {`Only keywords are matched. ${problem ?? need}`}
        </Banner>
      );
    }
    case 'unusable':
      return (
        <Banner tone="attention" actions={status.canFetch && fetchButton('Fetch it again')}>
          {`Only keywords are matched. ${fetching.error?.message ?? status.problem}`}
        </Banner>
      );
    default:
      return null;
  }
}
