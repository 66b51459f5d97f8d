import { createBuilder } from 'vite';

/** Tests of the engine run the built command, so that it has its own process and an empty environment. */
export default async function buildEngine(): Promise<void> {
  const builder = await createBuilder({ logLevel: 'warn' });
  await builder.build(builder.environments.node!);
}
