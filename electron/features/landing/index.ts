export { landingFeature } from './feature';
export { guardedRestore } from './guards/restore-guard';
export { landingsOf, type LandingRow } from './work/rows';
export { openLanding } from './work/context';
export { handOnLandings } from './work/inherited';
export { finishSession, forgetLandings } from './finish';
