// Writes the `ts` blocks of the manual's page into .samples/, where they can import the frameworks.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { samplesOf } from '../docs/samples.ts'

const folder = new URL('.samples/', import.meta.url)
rmSync(folder, { recursive: true, force: true })
mkdirSync(folder)
for (const { lang, text, line } of samplesOf('docs/guides/frameworks.md'))
  if (lang === 'ts') writeFileSync(new URL(`line-${line}.ts`, folder), text)
