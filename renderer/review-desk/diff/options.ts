import type { FileDiffOptions } from '@pierre/diffs/react';

export const LINE_HEIGHT = 20;

export const HIGHLIGHTING = {
  theme: { dark: 'github-dark-default', light: 'github-light-default' },
  // The content security policy allows no WebAssembly.
  preferredHighlighter: 'shiki-js',
  lineDiffType: 'word-alt',
} as const;

// The diff draws in a shadow root, where the page's custom properties reach but its rules do not.
const STYLE = `:host {
  --diffs-font-family: var(--font-mono);
  --diffs-header-font-family: var(--font-sans);
  --diffs-font-size: 12px;
  --diffs-line-height: ${LINE_HEIGHT}px;
  --diffs-font-features: 'calt' 0;
  --diffs-bg: var(--color-background);
  --diffs-bg-separator-override: var(--color-panel);
  --diffs-addition-color-override: var(--color-added);
  --diffs-deletion-color-override: var(--color-removed);
  --diffs-overflow-override: clip;
  --diffs-gap-block: 0px;
  --diffs-gap-style: none;
  --diffs-min-number-column-width: 3ch;
  background: var(--color-background);
}
[data-line], [data-no-newline], [data-column-number], [data-gutter-buffer] {
  --mix-light: 90%;
  --mix-dark: 88%;
}`;

export const DIFF_OPTIONS: FileDiffOptions<undefined, undefined> = {
  ...HIGHLIGHTING,
  diffStyle: 'unified',
  diffIndicators: 'classic',
  hunkSeparators: 'line-info-basic',
  overflow: 'wrap',
  disableFileHeader: true,
  unsafeCSS: STYLE,
};
