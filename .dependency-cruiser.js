/** The folders of `functions/`, top first. A folder imports only from the rows below its own. */
const LAYERS = [
  ['handlers'],
  ['mcp', 'ucp', 'pages', 'console', 'api'],
  ['admin'],
  ['jobs', 'ingestion'],
  ['checkout', 'invoices'],
  ['orders'],
  ['pricing', 'inventory', 'discounts'],
  ['catalog', 'buyers', 'payu', 'stores', 'mail', 'insight'],
  ['merchants'],
  ['platform'],
];

const inFolders = (folders) => `^functions/(${folders.join('|')})/`;

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((folder) => ({
    name: `layer-${folder}`,
    from: { path: inFolders([folder]) },
    to: { path: '^functions/', pathNot: inFolders([folder, ...LAYERS.slice(index + 1).flat()]) },
  })),
);

const rules = [
  ...layerRules,
  { name: 'folder-has-a-layer', from: { path: '^functions/', pathNot: inFolders(LAYERS.flat()) }, to: {} },
  { name: 'no-circles', from: {}, to: { circular: true } },
  {
    name: 'functions-stand-alone',
    from: { path: '^functions/' },
    to: { path: '^(bin|lib|local|widget|bench|scripts|test)/' },
  },
  {
    // It parses strangers' files, so a parser's bug must not reach an address or a salt.
    name: 'ingestion-reaches-no-orders',
    from: { path: '^functions/(ingestion/|handlers/(ingest|catalog-))' },
    to: { path: inFolders(['orders', 'checkout', 'invoices', 'buyers', 'payu', 'mail']), reachable: true },
  },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { tsPreCompilationDeps: true, exclude: { path: 'node_modules' }, skipAnalysisNotInRules: true },
};
