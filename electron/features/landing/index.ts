export { landingFeature } from './feature';
export { guardingBase } from './restore-guard';
export { landingsOf, type LandingRow } from './rows';
export { openLanding } from './context';
export { finishSession, forgetLandings } from './finish';
