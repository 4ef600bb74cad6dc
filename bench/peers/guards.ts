// What a team would put together from other packages to guard a service: masking, a scan and a durable log.
// It chains no records, encrypts nothing, restores no value and knows no retries.
import { createThreatDetectionService } from '@claude-flow/aidefence'
import { DatabaseSync } from '@photostructure/sqlite'
import { lintSource } from '@secretlint/core'
import { secretLintProfiler } from '@secretlint/profiler'
import { creator } from '@secretlint/secretlint-rule-preset-recommend'

process.env.MASTRA_TELEMETRY_DISABLED = '1'
const { RegexFilterProcessor } = await import('@mastra/core/processors')

// Its profiler keeps every mark, which would make each call slower than the last.
secretLintProfiler.mark = () => {}

const personal = new RegexFilterProcessor({ presets: ['pii'], strategy: 'redact' })
const secrets = { config: { rules: [{ id: 'recommend', rule: creator }] } }
export const scanner = createThreatDetectionService()

/** Masks the personal data in a text, and throws if it holds a secret. */
export async function mask(text: string): Promise<string> {
  const found = await lintSource({
    source: { content: text, filePath: 'a.txt', contentType: 'text' },
    options: secrets,
  })
  if (found.messages.length > 0) throw new Error('Refused')
  const messages = [{ id: '1', role: 'user', content: { format: 2, parts: [{ type: 'text', text }] } }]
  const [masked] = personal.processInput({ messages } as never) as unknown as typeof messages
  return masked?.content.parts[0]?.text ?? ''
}

/** Also throws if the text holds an attack. */
export async function screen(text: string): Promise<string> {
  if (!scanner.detect(text).safe) throw new Error('Refused')
  return mask(text)
}

export interface Log {
  close(): void
  write(record: object): void
  newest(limit: number): unknown[]
}

export function openLog(file: string): Log {
  const db = new DatabaseSync(file)
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS log (record TEXT)')
  const insert = db.prepare('INSERT INTO log VALUES (?)')
  const select = db.prepare('SELECT record FROM log ORDER BY rowid DESC LIMIT ?')
  return {
    // The driver closes a database that nothing refers to, even if its statements are in use.
    close: () => db.close(),
    write: (record) => void insert.run(JSON.stringify({ at: new Date(), ...record })),
    newest: (limit) => select.all(limit).map(({ record }) => JSON.parse(record)),
  }
}
