import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

// The runtime is installed in this folder, where the library's own import would not look.
const runtime = join(import.meta.dirname, 'node_modules/@huggingface/transformers/dist/transformers.node.mjs')

export default defineConfig({
  resolve: { alias: { '@huggingface/transformers': runtime } },
  test: { dir: import.meta.dirname, include: ['*.real.ts'], testTimeout: 300_000, fileParallelism: false },
})
