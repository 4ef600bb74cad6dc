import { execFileSync } from 'node:child_process'
import { onTestFinished } from 'vitest'
import { postgres } from '../../src/store/postgres.ts'

/** A server whose database the tests may fill. `bash test/postgres/run COMMAND` provides one. */
export const SERVER = process.env.DOORWARD_TEST_POSTGRES
export const SECRET = 'the same on every server'

export const psql = (url, sql) => execFileSync('psql', ['-XAtq', '-c', sql, url], { encoding: 'utf8' }).trim()

/** The URL of an empty schema. */
export function scratchUrl() {
  const schema = `test_${crypto.randomUUID().slice(0, 8)}`
  psql(SERVER, `CREATE SCHEMA ${schema}`)
  return `${SERVER}${SERVER.includes('?') ? '&' : '?'}options=-csearch_path%3D${schema}`
}

export function openPostgres(url = scratchUrl(), options = {}) {
  const store = postgres(url, { secret: SECRET, ...options })
  onTestFinished(() => store.close())
  return store
}
