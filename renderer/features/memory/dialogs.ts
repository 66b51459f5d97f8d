import { lazyDialog } from '../../ui/lazy-dialog';

export const removeChartDialog = lazyDialog(
  'remove-chart',
  async () => (await import('./ChartDialogs')).RemoveChartDialog,
);
export const removeDamagedChartDialog = lazyDialog(
  'remove-damaged-chart',
  async () => (await import('./ChartDialogs')).RemoveDamagedDialog,
);
export const pruneChartsDialog = lazyDialog('prune-charts', async () => (await import('./ChartDialogs')).PruneDialog);
export const importChartsDialog = lazyDialog(
  'import-charts',
  async () => (await import('./ChartDialogs')).ImportDialog,
);
export const exportChartsDialog = lazyDialog(
  'export-charts',
  async () => (await import('./ChartDialogs')).ExportDialog,
);
