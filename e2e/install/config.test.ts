import { validateConfiguration } from 'app-builder-lib/out/util/config/config';
import { expect, test } from 'vitest';
import { builderConfig } from '../../scripts/packaging/config';

const validate = (config) => validateConfiguration(config, { isEnabled: false });

test("the builder's schema takes the configuration, with and without a certificate", async () => {
  const [unsigned, signed] = [
    builderConfig({}),
    builderConfig({ CSC_LINK: 'certificate.p12', TURNWISE_HOMEPAGE: 'https://example.com/turnwise' }),
  ];
  await validate(unsigned);
  await validate(signed);
  await expect(validate({ ...signed, mac: { ...signed.mac, hardened: true } })).rejects.toThrow('mac');
  expect(unsigned.mac).toMatchObject({ identity: '-', hardenedRuntime: false });
  expect([signed.mac.identity, signed.mac.hardenedRuntime]).toEqual([undefined, true]);
  expect([unsigned.publish, unsigned.mac.target, signed.mac.target]).toEqual([null, 'dmg', ['dmg', 'zip']]);
});
