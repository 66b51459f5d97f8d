import { useState } from 'react';
import { holdersOf, LEFT_OUT_KINDS, OUTSIDE_REASONS, unignoredText, type LandingPlan } from '../../../shared/landing';
import { count, listSome } from '../../../shared/words';
import { Checkbox } from '../../ui/fields';
import { PathWithRemark, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { Revealed } from '../../ui/Revealed';

/** What the session holds and the branch will still lack. */
export function LeftOutList({ plan: { leftOut } }: { plan: LandingPlan }) {
  if (leftOut.length === 0) return null;
  return (
    <div>
      <h3 className="mb-1.5 font-medium text-attention">Left out of this landing</h3>
      <RowList label="Left out" items={leftOut}>
        {({ kind, name }) => <PathWithRemark path={name}>{LEFT_OUT_KINDS[kind]}</PathWithRemark>}
      </RowList>
    </div>
  );
}

export interface Consent {
  given: boolean;
  onChange: (given: boolean) => void;
}

/** The user's word holds for what was `shown`, and for nothing else. */
export function useConsent(shown: unknown[] | undefined): Consent {
  const [allowed, setAllowed] = useState<string>();
  const text = JSON.stringify(shown);
  return { given: !!shown && allowed === text, onChange: (given) => setAllowed(given ? text : undefined) };
}

/** Other people's commits that the landing takes back, and the user's word for that. */
export function Reverts({ plan, consent }: { plan: LandingPlan; consent: Consent }) {
  const { reverts } = plan;
  if (reverts.length === 0) return null;
  return (
    <>
      <Note tone="attention">
        <p className="font-medium">This takes back work that {holdersOf(plan)} has from elsewhere.</p>
        <ul aria-label="Commits taken back" className="mt-1.5 flex flex-col gap-1.5">
          {reverts.map(({ commit, author, subject, files }) => (
            <li key={commit} className="wrap-anywhere">
              <span className="font-mono text-sm">{commit.slice(0, 7)}</span> <bdi>{subject}</bdi>, by{' '}
              <bdi>{author}</bdi>
              <span className="block font-mono text-sm">
                <Revealed>{files.join(', ')}</Revealed>
              </span>
            </li>
          ))}
        </ul>
      </Note>
      <Checkbox label="Take that work back" checked={consent.given} onChange={consent.onChange}>
        If this is not meant, put it back in the session first.
      </Checkbox>
    </>
  );
}

const MOST_COMMITS_NAMED = 8;

/** Commits that the base has dropped or has not pushed, and the user's word that they land too. */
export function OutsideCommits({ plan: { outside, push }, consent }: { plan: LandingPlan; consent: Consent }) {
  if (outside.length === 0) return null;
  const lands = outside.some((one) => one.lands);
  const lead = !lands ? 'This leaves out' : consent.given ? 'This includes' : 'This cannot land without';
  const them = outside.length === 1 ? 'that commit' : 'those commits';
  return (
    <>
      <Note tone={lands ? 'attention' : 'info'}>
        <p className="font-medium">
          {lead} {count(outside.length, 'commit')} from outside the session.
        </p>
        <ul aria-label="Commits from outside the session" className="mt-1.5 flex flex-col gap-1.5">
          {outside.slice(0, MOST_COMMITS_NAMED).map(({ commit, author, subject, reason }) => (
            <li key={commit} className="wrap-anywhere">
              <span className="font-mono text-sm">{commit.slice(0, 7)}</span> <bdi>{subject}</bdi>, by{' '}
              <bdi>{author}</bdi> ({OUTSIDE_REASONS[reason]})
            </li>
          ))}
          {outside.length > MOST_COMMITS_NAMED && <li>and {outside.length - MOST_COMMITS_NAMED} more</li>}
        </ul>
      </Note>
      <Checkbox label={`Include ${them}`} checked={consent.given} onChange={consent.onChange}>
        {push && `Anyone who can read ${push.remote} will see ${them}.`}
      </Checkbox>
    </>
  );
}

const MOST_FILES_NAMED = 12;

/** What the user had not committed when the session began in their checkout, and their word that it lands too. */
export function Uncommitted({ plan: { uncommitted, push }, consent }: { plan: LandingPlan; consent: Consent }) {
  if (uncommitted.length === 0) return null;
  const group = (lands: boolean, lead: string) => {
    const paths = uncommitted.flatMap((file) => (file.lands === lands ? file.path : []));
    if (paths.length === 0) return null;
    return (
      <Note tone={lands ? 'attention' : 'info'}>
        <p className="font-medium">{lead} changes that were uncommitted in your checkout before the session.</p>
        <p className="mt-1.5 font-mono text-sm wrap-anywhere">
          <Revealed>{listSome(paths, MOST_FILES_NAMED)}</Revealed>
        </p>
      </Note>
    );
  };
  return (
    <>
      {group(true, consent.given ? 'This includes' : 'This cannot land without')}
      {group(false, 'This leaves out')}
      <Checkbox label="Include those changes" checked={consent.given} onChange={consent.onChange}>
        {push && `Anyone who can read ${push.remote} will see them.`}
      </Checkbox>
    </>
  );
}

/** Files with content of ignored ones, and the user's word that they may land. */
export function Unignored({ plan: { unignored, push }, consent }: { plan: LandingPlan; consent: Consent }) {
  if (unignored.length === 0) return null;
  return (
    <>
      <Note tone="attention">
        <p className="font-medium">This lands content that may come from ignored files.</p>
        <p className="mt-1.5 font-mono text-sm wrap-anywhere">
          <Revealed>{listSome(unignored.map(unignoredText), MOST_FILES_NAMED)}</Revealed>
        </p>
      </Note>
      <Checkbox label="That holds no secret" checked={consent.given} onChange={consent.onChange}>
        {push ? `Anyone who can read ${push.remote} will see it.` : 'If it does, take it out of the session first.'}
      </Checkbox>
    </>
  );
}
