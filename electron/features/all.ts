import type { Core, FeatureParts, HttpHandler, Session } from '../sessions';
import { attentionFeature } from './attention';
import { bisectFeature } from './bisect';
import { blameFeature } from './blame';
import { checksFeature } from './checks';
import { filesFeature } from './files';
import { forgeFeature } from './forge';
import { forksFeature } from './forks';
import { goalsFeature } from './goals';
import { landingFeature } from './landing';
import { memoryFeature } from './memory';
import { overlapsFeature } from './overlaps';
import { proposalFeature } from './proposal';
import { retentionFeature } from './retention';
import { reviewFeature } from './review';
import { reviewerFeature } from './reviewer';
import { runFeature } from './run';
import { searchFeature } from './search';
import { stepsFeature } from './steps';
import { tasksFeature } from './tasks';
import { typedTextFeature } from './typed-text';
import { undoFeature } from './undo';

const FEATURES = [
  attentionFeature,
  bisectFeature,
  blameFeature,
  checksFeature,
  filesFeature,
  forgeFeature,
  forksFeature,
  goalsFeature,
  landingFeature,
  memoryFeature,
  overlapsFeature,
  proposalFeature,
  retentionFeature,
  reviewFeature,
  reviewerFeature,
  runFeature,
  searchFeature,
  stepsFeature,
  tasksFeature,
  typedTextFeature,
  undoFeature,
];

type Parts = ReturnType<(typeof FEATURES)[number]['create']>;
type Intersection<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
/** What the features' `method`s return, taken together. */
type Described<Method extends string, Each = Parts> = Intersection<
  Each extends Record<Method, (session: Session) => infer View> ? View : never
>;

export const FEATURE_TABLES = FEATURES.flatMap(({ tables = [] }) => tables);

/** All features as one. Its types are the sum of theirs, so that a missing route or field fails to compile. */
export function createFeatures(core: Core) {
  const parts: FeatureParts[] = FEATURES.map((feature) => feature.create(core));
  const routes: Record<string, object> = {};
  for (const [key, group] of parts.flatMap((part) => Object.entries(part.routes)))
    routes[key] = { ...routes[key], ...group };
  const merged = (read: (part: FeatureParts) => object | undefined) => Object.assign({}, ...parts.map(read));

  return {
    parts,
    routes: routes as Intersection<Parts['routes']>,
    http: merged(({ http }) => http) as Record<string, HttpHandler>,
    describeSession: (session: Session): Described<'describeSession'> =>
      merged((part) => part.describeSession?.(session)),
    describeWorkspace: (): Described<'describeWorkspace'> => merged((part) => part.describeWorkspace?.()),
  };
}

export type Features = ReturnType<typeof createFeatures>;
