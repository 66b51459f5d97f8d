import { Arch, type Configuration } from 'electron-builder';
import path from 'node:path';
import { APP_ID, type ReleaseMetadata } from '../../shared/desktop';
import { missingFiles } from './missing-files';

const AUTHORS = 'The Turnwise authors';
const ENTITLEMENTS = 'resources/build/entitlements.plist';

/** electron-builder itself reads the certificates, and Apple's credentials for notarising, from the environment. */
export function builderConfig(env: NodeJS.ProcessEnv): Configuration {
  const signedForMac = !!(env.CSC_LINK || env.CSC_NAME);
  const homepage = env.TURNWISE_HOMEPAGE;
  const release: ReleaseMetadata = { signedForMac, ...(homepage && { homepage }) };
  return {
    appId: APP_ID,
    productName: 'Turnwise',
    copyright: `Copyright © ${AUTHORS}`,
    artifactName: '${productName}-${version}-${arch}.${ext}',
    extraMetadata: {
      productName: 'Turnwise',
      author: { name: AUTHORS },
      ...release,
    },
    directories: { output: 'release', buildResources: 'resources/build' },
    // The engine loads native modules and spawns their helpers, and runs with Electron's support for archives off.
    asar: false,
    // The native modules come prebuilt for Node-API, which Electron shares with Node.
    npmRebuild: false,
    // Each processor has its own list of files, since separate machines build them and would write the same name.
    publish: homepage
      ? { provider: 'generic', url: `${homepage}/releases/latest/download`, channel: `latest-${process.arch}` }
      : null,
    // The default AppImage runtime needs FUSE 2, which Ubuntu no longer has, and turns the sandbox off everywhere.
    toolsets: { appimage: '1.0.3' },
    electronFuses: {
      // The engine and the `turnwise` command are this executable, run as Node.
      runAsNode: true,
      // Without it Electron also ignores NODE_EXTRA_CA_CERTS, which users behind a company's proxy need.
      enableNodeOptionsEnvironmentVariable: true,
      enableNodeCliInspectArguments: false,
      grantFileProtocolExtraPrivileges: false,
    },
    afterPack({ packager, appOutDir, electronPlatformName, arch }) {
      const app = path.join(packager.getResourcesDir(appOutDir), 'app');
      const missing = missingFiles(app, electronPlatformName, Arch[arch]);
      if (missing.length > 0) throw new Error(`The packaged app lacks ${missing.join(', ')}.`);
    },
    mac: {
      // An update is installed from the zip, and only into a signed app.
      target: signedForMac ? ['dmg', 'zip'] : 'dmg',
      minimumSystemVersion: '13.0',
      category: 'public.app-category.developer-tools',
      icon: 'resources/build/icon.icns',
      files: filesFor('darwin'),
      // Apple silicon runs nothing unsigned. An ad hoc signature has no team, which the hardened runtime would refuse.
      ...(!signedForMac && { identity: '-' }),
      hardenedRuntime: signedForMac,
      entitlements: ENTITLEMENTS,
      entitlementsInherit: ENTITLEMENTS,
      extendInfo: {
        NSAppleEventsUsageDescription: 'A program in a Turnwise terminal wants to control another app.',
        NSMicrophoneUsageDescription: 'A program in a Turnwise terminal wants to use the microphone.',
      },
    },
    win: { target: 'nsis', icon: 'resources/build/icon.ico', files: filesFor('win32') },
    nsis: { oneClick: true, perMachine: false, artifactName: '${productName}-${version}-${arch}-setup.${ext}' },
    linux: {
      target: ['AppImage', 'deb'],
      // The deb links this name into /usr/bin, and `turnwise` is the command.
      executableName: 'turnwise-app',
      syncDesktopName: true,
      category: 'Development',
      icon: 'resources/build/icons',
      maintainer: env.TURNWISE_MAINTAINER || AUTHORS,
      files: filesFor('linux'),
    },
    deb: { fpm: ['--depends', 'git'] },
  };
}

/** A whole list for each system: to the builder, one that only excludes means the whole checkout besides. */
const filesFor = (platform: string) => [
  'dist',
  'resources/*.png',
  'LICENSE',
  '!node_modules/node-pty/{src,scripts,third_party,typings}',
  `!node_modules/node-pty/prebuilds/!(${platform}-\${arch})/**`,
  '!node_modules/koffi/{doc,lib,vendor}',
  '!node_modules/@libsql/*-musl',
  '!node_modules/@koromix/*/musl_*',
];
