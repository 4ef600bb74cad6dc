import { relative, resolve } from 'node:path'
import { defineConfig, type Rolldown, type UserConfig } from 'tsdown'
import { quickSpreads } from './scripts/object-spreads.ts'
import { quickStart, withLazyConstants } from './scripts/quick-start.ts'
import { grammarTables } from './src/scan/tables.ts'

const FRAMEWORKS = ['ai', 'openai-agents', 'langchain', 'mastra']
const EXAMPLES = ['notes', 'robot', 'assistant', 'clinic', 'helpdesk', 'shop']

/** Every other package is a dependency, which users can audit and patch. NOTICE.md gives the reason for each of these. */
const BUNDLED = [
  ...['@modelcontextprotocol/client', '@modelcontextprotocol/core', '@modelcontextprotocol/server'],
  ...['@opentelemetry/api', 'commander', 'pkce-challenge', 'zod'],
  ...['@noble/ciphers', '@noble/hashes', 'ipaddr.js', 'papaparse', 'unbash', 'yaml'],
]

/** Their browser builds, which import nothing of Node's. */
const alias = {
  papaparse: resolve('node_modules/papaparse/papaparse.min.js'),
  yaml: resolve('node_modules/yaml/browser/index.js'),
}

const scanTablesAsJson = JSON.stringify(grammarTables())

/** The scanner's tables take ten times as long to compute as to parse. */
const scanTables = {
  name: 'scan-tables',
  load: (id: string): string | undefined =>
    /src.scan.tables\.ts$/.test(id)
      ? `export const grammarTables = () => JSON.parse(${JSON.stringify(scanTablesAsJson)})`
      : undefined,
}

/** `init --agent` puts the driver's binary beside the hook, so the hook need not work out the platform at each call. */
const sqliteBeside = {
  name: 'sqlite-beside',
  load: (id: string): string | undefined =>
    /@photostructure.sqlite.dist/.test(id) ? 'export const { DatabaseSync } = require("./sqlite3.node")' : undefined,
}

/** The bundler's helpers are one chunk, with an import that nothing uses. The root entry must load where Node is not. */
const importNoNode: Rolldown.Plugin = {
  name: 'import-no-node',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle))
      if (chunk.type === 'chunk') chunk.code = chunk.code.replace(/^import "node:module";\n/, '')
  },
}

/** Libraries that most hook calls do not need. Each is a file of its own, which only a call that needs it reads. */
const BESIDE_HOOK = { yaml: 'yaml', '@marcbachmann/cel-js': 'cel' }
const librariesBeside: Rolldown.Plugin = {
  name: 'libraries-beside',
  transform: (code) =>
    Object.entries(BESIDE_HOOK).reduce(
      (text, [library, file]) => text.replaceAll(`await import('${library}')`, `require('./${file}.cjs')`),
      code,
    ),
}

/** In one file with no side effects, the bundler defers a dynamically imported module and then never runs it for the others. */
const noDynamicImports: Rolldown.Plugin = {
  name: 'no-dynamic-imports',
  renderChunk(code) {
    if (code.includes('__esm'))
      this.error("The hook reaches a dynamic import. Make it static, or list its file in the hook's neverBundle.")
  },
}

/** The installed hook, in CommonJS, which Node starts sooner and can keep compiled. */
const hook = (name: string, source = `src/hosts/hooks/${name}.ts`): UserConfig => ({
  entry: { [`hook/${name}`]: source },
  format: 'cjs',
  alias,
  // A hook refuses a policy that names the classifier's model, so it never imports the classifier.
  deps: { alwaysBundle: [/./], neverBundle: [/\.node$/, /scan.classifier/, /^\.\/\w+\.cjs$/], onlyBundle: false },
  plugins: [sqliteBeside, librariesBeside],
  // The first use of either global loads more of Node's modules.
  define: {
    'performance.now': 'Date.now',
    'crypto.randomUUID': 'require("node:crypto").randomUUID',
    'globalThis.crypto': '({ getRandomValues: require("node:crypto").randomFillSync })',
  },
  treeshake: { moduleSideEffects: false },
  inputOptions: { makeAbsoluteExternalsRelative: false },
  minify: true,
  outputOptions: { codeSplitting: false, comments: false, exports: 'named' },
  dts: false,
  checks: { pluginTimings: false },
})

/** Each file slows Node's start, so a part is one chunk, with whatever it needs that no earlier part holds. */
const PARTS = {
  base: /src.(?:base.|models.messages)/,
  schema: /src.schema./,
  reply: /src.reply./,
  redact: /src.redact./,
  scan: /src.scan./,
  output: /src.output./,
  route: /src.route./,
  store: /src.store.(?:store|transaction|log|memory)\.ts/,
  models: /src.models.(?:local.(?:index|policy-models)|wire|openai-moderation)/,
  policy: /src.(?:policy|shell|load-policy)./,
  door: /src.(?:door.(?!protect)|chat.|parts|index)/,
}
const groupsOf = (parts: Record<string, RegExp>): Rolldown.CodeSplittingGroup[] =>
  Object.entries(parts).map(([name, part]) => ({
    name,
    test: (id: string) => relative('.', id).search(part) === 0 && !id.endsWith('.d.ts'),
  }))

/** Importing a part builds none of its tables. Entries and examples run as they are written. */
const lazyParts: Rolldown.Plugin = {
  name: 'lazy-parts',
  renderChunk: (code, { name, fileName, isEntry }) =>
    name in PARTS && fileName.endsWith('.js') && !isEntry ? withLazyConstants(code) : undefined,
}

const ENTRIES = {
  index: 'src/index.ts',
  models: 'src/models/index.ts',
  reply: 'src/reply/index.ts',
  route: 'src/route/index.ts',
  output: 'src/output/index.ts',
  scan: 'src/scan/index.ts',
  redact: 'src/redact/index.ts',
  redteam: 'src/redteam/index.ts',
  sqlite: 'src/store/sqlite.ts',
  postgres: 'src/store/postgres.ts',
  terminal: 'src/hosts/terminal.ts',
  http: 'src/hosts/http/index.ts',
  ...Object.fromEntries(FRAMEWORKS.map((name) => [name, `src/hosts/frameworks/${name}.ts`])),
}

const library: UserConfig = {
  entry: {
    ...ENTRIES,
    'model-worker': 'src/models/local/worker.ts',
    ...Object.fromEntries(EXAMPLES.map((name) => [`examples/${name}/main`, `examples/${name}/main.ts`])),
  },
  alias,
  plugins: [scanTables, importNoNode, lazyParts, quickSpreads],
  outputOptions: { codeSplitting: { groups: groupsOf(PARTS) } },
  // The examples reach the package through its exports, as a user's code does.
  // The MCP SDK needs OpenTelemetry whether or not the user has it. Our own spans go through the user's copy.
  deps: { neverBundle: [/^doorward(\/|$)/], alwaysBundle: ['@opentelemetry/api'], onlyBundle: BUNDLED },
  copy: ({ outDir }) => [
    ...EXAMPLES.map((name) => ({ from: `examples/${name}/doorward.yaml`, to: `${outDir}/examples/${name}` })),
    ...BUNDLED.map((name) => ({
      from: `node_modules/${name}/{LICENSE,license}*`,
      to: `${outDir}/licenses/${name}`,
    })),
  ],
  fixedExtension: false,
  dts: true,
  checks: { pluginTimings: false },
}

/** For loaders that cannot `require` an ES module, such as Jest. Node itself takes the ES build, so there is one copy. */
const commonjs: UserConfig = {
  ...library,
  entry: ENTRIES,
  format: 'cjs',
  plugins: [scanTables, quickSpreads],
  copy: [],
}

/** Commander loads this module for subcommands that are programs of their own, which Doorward does not have. */
const commanderWithoutChildren: Rolldown.Plugin = {
  name: 'commander-without-children',
  transform: (code, id) =>
    /commander.lib.command\.js$/.test(id) ? code.replace("require('node:child_process')", 'undefined') : undefined,
}

/** A command loads a chunk when it first uses it, so whatever is large and seldom used is a chunk of its own. */
const COMMAND_PARTS = {
  csv: /node_modules.papaparse/,
  common: /src.(?:base.|reply.|cli.common.(?:program|output|input|flags|batch|settings|rows))/,
  schema: PARTS.schema,
  defaults: /src.redact.options\.ts/,
  names: /src.redact.words\.json/,
  bash: /node_modules.unbash/,
  redact: PARTS.redact,
  scan: PARTS.scan,
  output: PARTS.output,
  route: PARTS.route,
  store: PARTS.store,
  policy: /src.policy./,
  shell: /src.shell./,
  load: /src.load-policy/,
  door: PARTS.door,
}

/** The commands, which src/cli/launch.ts loads. */
const commands: UserConfig = {
  entry: { main: 'src/cli/main.ts' },
  outDir: 'dist/commands',
  format: 'cjs',
  alias,
  deps: { alwaysBundle: ['@opentelemetry/api'], onlyBundle: BUNDLED },
  plugins: [scanTables, commanderWithoutChildren, quickStart, quickSpreads],
  minify: true,
  outputOptions: {
    codeSplitting: { groups: groupsOf(COMMAND_PARTS) },
    comments: false,
  },
  dts: false,
  checks: { pluginTimings: false },
}

/** The `doorward` program is CommonJS, because Node's loader of ES modules would add a fifth to its start. */
const program: UserConfig = {
  entry: { 'bin/cli': 'src/cli/launch.ts' },
  format: 'cjs',
  outExtensions: () => ({ js: '.js' }),
  plugins: [
    {
      name: 'program-files',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'bin/package.json', source: '{ "type": "commonjs" }\n' })
        // The settings of MCP clients name this path.
        this.emitFile({ type: 'asset', fileName: 'cli.js', source: "import './bin/cli.js'\n" })
      },
    },
  ],
  dts: false,
  checks: { pluginTimings: false },
}

/** The console, as the files that a browser gets. */
const page: UserConfig = {
  name: 'console',
  entry: { 'console/main': 'console/main.tsx' },
  platform: 'browser',
  target: 'es2023',
  tsconfig: 'console/tsconfig.json',
  deps: { onlyBundle: ['preact'] },
  copy: ({ outDir }) => [
    { from: 'console/*.{html,css,svg}', to: `${outDir}/console` },
    { from: 'node_modules/preact/LICENSE', to: `${outDir}/licenses/preact` },
  ],
  minify: true,
  dts: false,
  checks: { pluginTimings: false },
}

export default defineConfig([
  library,
  commonjs,
  commands,
  program,
  page,
  { ...hook('main'), plugins: [scanTables, sqliteBeside, librariesBeside, noDynamicImports, quickStart] },
  hook('launch'),
  hook('yaml', alias.yaml),
  hook('cel', 'node_modules/@marcbachmann/cel-js/lib/index.js'),
])
