import { defineConfig } from 'tsdown'

const EXAMPLES = ['notes', 'robot', 'assistant', 'clinic']

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    models: 'src/models/index.ts',
    reply: 'src/reply/index.ts',
    route: 'src/route/index.ts',
    output: 'src/text/output/index.ts',
    scan: 'src/text/scan/index.ts',
    redact: 'src/text/redact/index.ts',
    sqlite: 'src/store/sqlite.ts',
    terminal: 'src/hosts/terminal.ts',
    cli: 'src/cli/main.ts',
    ...Object.fromEntries(EXAMPLES.map((name) => [`examples/${name}/main`, `examples/${name}/main.ts`])),
  },
  // The examples reach the package through its exports, as a user's code does.
  deps: { neverBundle: [/^doorward(\/|$)/] },
  copy: ({ outDir }) =>
    EXAMPLES.map((name) => ({ from: `examples/${name}/doorward.yaml`, to: `${outDir}/examples/${name}` })),
  fixedExtension: false,
  dts: true,
  checks: { pluginTimings: false },
})
