export { Configs } from './configs';
export { Projects } from './projects';
export {
  commitOf,
  currentBranch,
  existingFolder,
  findCheckout,
  isCheckoutOf,
  requireProjectFolder,
} from './repository';
export { FileTexts } from './file-texts';
export { listPackages } from './packages';
export { CONFIG_NAME } from './config-file';
