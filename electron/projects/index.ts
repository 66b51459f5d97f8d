export { Configs, obstacleIn } from './configs';
export { Projects } from './projects';
export { commitOf, currentBranch, existingFolder, findCheckout, requireProjectFolder } from './repository';
export { FileTexts } from './file-texts';
