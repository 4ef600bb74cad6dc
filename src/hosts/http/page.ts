// The console's files. They hold no data, so they need no token.
import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { getMimeType } from 'hono/utils/mime'

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((kind) => `${kind} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ')

/** No part starts with a dot, so no name leads out of the folder. */
const PLAIN_NAME = /^(?:[\w-]+\/)*[\w-][\w.-]*$/

const ONWARD = "location.replace(location.origin + location.pathname.replace(/\\/?$/, '/console/') + location.hash)"

/** Leads from the root to the console. Only the browser knows under which path the API is mounted. */
export function doorstep(): Response {
  const policy = `default-src 'none'; script-src 'sha256-${hash('sha256', ONWARD, 'base64')}'`
  return new Response(`<!doctype html><title>Doorward</title><script>${ONWARD}</script>`, {
    headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy },
  })
}

export async function pageFile(name: string): Promise<Response | undefined> {
  if (!PLAIN_NAME.test(name)) return undefined
  const root = dirname(createRequire(import.meta.url).resolve('doorward/package.json'))
  const bytes = await readFile(join(root, 'dist/console', name)).catch(() => undefined)
  const type = getMimeType(name) ?? 'application/octet-stream'
  return bytes && new Response(bytes, { headers: { 'content-type': type, 'content-security-policy': POLICY } })
}
