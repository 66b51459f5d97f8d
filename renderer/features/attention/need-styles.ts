export const NEED_STYLES = {
  blocked: { dot: 'bg-attention', ink: 'text-attention' },
  failed: { dot: 'bg-removed', ink: 'text-removed' },
  finished: { dot: 'bg-added', ink: 'text-text' },
};
