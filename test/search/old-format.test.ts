import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION } from '../../functions/catalog/search/format';
import { readSummary } from '../../functions/catalog/store';
import { MINUTE } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { RECORDINGS, restore } from '../formats-stored/recording';

test("the release's search file answers until the scheduler has replaced it, with no sync", async () => {
  const recording = JSON.parse(readFileSync(join(RECORDINGS, '1.0.0.json'), 'utf8'));
  // Nothing but a push would ever sync this catalog.
  const source = { kind: 'feed', mode: 'snapshot', channel: 'push' };
  const text = JSON.stringify(recording, (key, value) =>
    key === 'source' && value.channel ? source : value,
  );
  const { stack, stop } = await restore(text);
  try {
    const client = await stack.connect('shop');
    const summary = () => readSummary(openTable(stack.runtime, 'products'), 'shop');
    async function expectAnswers() {
      const found = [];
      for (const searchQuery of ['plums', 'asam', 'JAM-S', 'tea+', 'असम', 'under 100']) {
        const { products } = (await client.call('listProducts', { searchQuery })).structuredContent;
        found.push(products.map(({ id }) => id).join());
      }
      expect(found).toEqual(['jam', 'tea', 'jam', 'tea', 'tea', 'jam']);
    }
    const old = await summary();
    await expectAnswers();
    expect((await summary()).searchFileKey).toMatch('/v1-');

    await stack.tick();
    const rebuilt = await summary();
    expect(rebuilt).toEqual({ ...old, searchFileKey: expect.stringContaining(`/v${FORMAT_VERSION}-`) });
    stack.clock.advance(MINUTE);
    await expectAnswers();

    const calls = stack.awsCalls.length;
    await stack.tick();
    expect(stack.awsCalls.slice(calls).filter(({ service }) => service === 's3')).toEqual([]);
  } finally {
    await stop();
  }
});
