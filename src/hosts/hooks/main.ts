// The installed hook: one CommonJS file, which launch.ts runs from PROJECT/.doorward/hook.
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { buildPolicy } from '../../policy/define.ts'
import type { Policy } from '../../policy/index.ts'
import { readPolicy } from '../../policy/load.ts'
import { answer } from './answer.ts'
import { MOMENTS } from './host.ts'
import { hostNamed } from './hosts.ts'

/** Whole or not at all, since other hook calls read it meanwhile. A cache that cannot be kept costs only time. */
export function keep(file: string, content: string | Buffer): void {
  try {
    writeFileSync(`${file}.${process.pid}`, content)
    renameSync(`${file}.${process.pid}`, file)
  } catch {}
}

/** The last parse is used only while the file's text is exactly the same. It lies beside the hook's own code. */
async function policyIn(file: string, cache: string): Promise<Policy> {
  try {
    const { text, input } = JSON.parse(readFileSync(cache, 'utf8'))
    if (text === readFileSync(file, 'utf8')) return buildPolicy(input, { file })
  } catch {}
  const { text, input, source } = await readPolicy(file)
  const policy = buildPolicy(input, source)
  keep(cache, JSON.stringify({ text, input }))
  return policy
}

export function main(folder: string, [host = '', moment, policy = '']: readonly string[]): Promise<string> {
  const root = resolve(folder, '../..')
  return answer({
    host: hostNamed(host),
    root,
    moment: MOMENTS.find((one) => one === moment),
    policy: () => policyIn(resolve(root, policy), join(folder, `${host}.json`)),
    input: async () => {
      const chunks: Buffer[] = []
      for await (const chunk of process.stdin) chunks.push(chunk)
      return Buffer.concat(chunks).toString()
    },
  })
}
