import { DESK_KEYS, IS_MAC, KEYS, shortcutLabel } from '../lib/keys';
import { MAX_PANES } from '../state/navigation';
import { Dialog } from '../ui/Dialog';

type Titles<Keys> = Partial<Record<keyof Keys, string>>;

/** A key without a title here is listed by its name, so that the sheet cannot miss one. */
const TITLES: Titles<typeof KEYS> = {
  palette: 'Command palette',
  review: 'Review desk',
  verify: 'Verify tab',
  files: 'Files tab',
  quickOpen: 'Go to file',
  save: 'Save the file',
  shortcuts: 'Keyboard shortcuts',
  openRepository: 'Open a repository',
  findTurn: 'Find a turn, in the review desk',
  findText: 'Find in the terminal',
  shell: 'Shell beside the agent, or back',
  markTurn: 'Start or end a shell’s turn',
  needsYou: 'Next session that needs you',
  sidebar: 'Go to the sidebar, or back',
  addPane: 'Show side by side',
  removePane: 'Remove this pane',
  newTask: 'One prompt, several agents',
};

const DESK_TITLES: Titles<typeof DESK_KEYS> = {
  extendDown: 'Extend the range down',
  extendUp: 'Extend the range up',
  search: 'Search the timeline',
  comment: 'Comment on the hunk',
  comments: 'Show or hide all comments',
  viewed: 'Mark the file as viewed',
  fold: 'Fold or unfold the file',
  wholeFile: 'Show all lines of the file',
  onlyFile: 'Filter turns by the file',
  layout: 'Unified or split view',
  editFile: 'Open the file in the Files tab',
  undoHunk: 'Undo the hunk',
  undoFile: 'Undo the file',
};

const inWords = (name: string) =>
  name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase());

const rowsOf = (keys: Record<string, string>, titles: Partial<Record<string, string>>) =>
  Object.entries(keys).map(([name, key]) => [titles[name] ?? inWords(name), shortcutLabel(key)]);

const MOD = IS_MAC ? '⌘' : 'Ctrl+';

const GROUPS = {
  Everywhere: [...rowsOf(KEYS, TITLES), ['Go to a pane', shortcutLabel(`1 to ${MAX_PANES}`)]],
  'Review desk': [...rowsOf(DESK_KEYS, DESK_TITLES), ['Back to the terminal', 'Esc']],
  Terminal: [
    ['Copy', shortcutLabel('C')],
    ['Paste', shortcutLabel('V')],
    ['New line in a prompt', 'Shift+Enter'],
    ['Open a link or a file', `${MOD}click`],
  ],
  Editor: [
    ['Save', `${MOD}S`],
    ['Find or replace', `${MOD}F`],
    ['Select the next occurrence', `${MOD}D`],
    ['Comment lines out or in', `${MOD}/`],
    ['Leave for the tree', 'Esc'],
  ],
};

export function ShortcutSheet() {
  return (
    <Dialog wide title="Keyboard shortcuts">
      {Object.entries(GROUPS).map(([group, rows]) => (
        <section key={group} aria-label={group}>
          <h3 className="mb-1 border-b pb-1 font-semibold">{group}</h3>
          <ul className="columns-2 gap-8">
            {rows.map(([title, label]) => (
              <li key={title} className="flex h-6 break-inside-avoid items-center justify-between gap-3">
                <span className="truncate">{title}</span>
                <kbd className="shrink-0 rounded border bg-background px-1.5 font-sans text-xs text-muted">{label}</kbd>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}
