import { existsSync } from 'node:fs'
import type { ServerConfig } from './upstream.ts'

const SECRET_NAME = /key|token|secret|passw|authorization/i
const SHORTEST_SECRET = 16

/** The keys that the servers were given, which a result must never show. */
export function secretsOf(configs: readonly ServerConfig[]): string[] {
  const given = configs.flatMap((config) => Object.entries('url' in config ? config.headers : config.env))
  const values = given
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([, value = '']) => value.replace(/^(?:bearer|basic) /i, ''))
  return [...new Set(values)].filter((value) => value.length >= SHORTEST_SECRET && !existsSync(value))
}
