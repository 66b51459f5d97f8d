export { landingFeature } from './feature';
export { guardingBase } from './restore-guard';
export { landingsOf, type LandingRow } from './rows';
export { openLanding } from './context';
export { handOnLandings } from './inherited';
export { finishSession, forgetLandings } from './finish';
