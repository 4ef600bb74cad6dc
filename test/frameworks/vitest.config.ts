import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

const here = import.meta.dirname
const PEER = /^(?:ai$|@langchain\/)/

/** The peers are installed in this folder, where the adapters' own imports would not look. */
const peers = (ai) => ({
  name: 'peers',
  enforce: 'pre',
  resolveId(id, importer) {
    const self = join(here, 'package.json')
    const name = id.replace(/^ai(?=$|\/)/, ai)
    if ((PEER.test(id) || name !== id) && importer !== self) return this.resolve(name, self)
  },
})

const project = (name, ai = 'ai') => ({
  plugins: [peers(ai)],
  test: {
    name,
    dir: here,
    include: ['*.real.ts'],
    testTimeout: 60_000,
    env: {
      FRAMEWORK: name,
      MASTRA_TELEMETRY_DISABLED: '1',
      OPENAI_AGENTS_DISABLE_TRACING: '1',
      LANGSMITH_TRACING: 'false',
    },
  },
})

export default defineConfig({
  test: {
    projects: [
      project('ai-6', 'ai6'),
      ...['ai-7', 'openai-agents', 'langchain', 'mastra'].map((name) => project(name)),
    ],
  },
})
