export type SettingsSection = 'General' | 'Agents' | 'Worktrees' | 'Verification' | 'Memory' | 'Snapshots';

/** The dialog's sections, with what each holds, for the palette's search. */
export const SECTIONS: { section: SettingsSection; holds: string }[] = [
  { section: 'General', holds: 'theme, font, notifications, editor' },
  { section: 'Agents', holds: 'programs, arguments, environment, your own' },
  { section: 'Worktrees', holds: 'folder, branch names' },
  { section: 'Verification', holds: 'evaluator, reviewer' },
  { section: 'Memory', holds: 'tools, embeddings' },
  { section: 'Snapshots', holds: 'retention, quota, size limit' },
];
