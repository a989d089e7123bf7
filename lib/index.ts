// What the package exports. It cannot reach `./bundle`, since esbuild and the source are not shipped.
export { copyPrebuiltBundles as bundleFunctions } from './bundle-layout';
export { ChatshopStack, type ChatshopStackProps } from './stack';
export type { StageFile } from './stage-config';
