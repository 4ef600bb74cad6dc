// The console's files. They hold no data, so they need no token.
import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { getMimeType } from 'hono/utils/mime'
import { RouteResponse } from './route.ts'

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((kind) => `${kind} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ')

/** No part starts with a dot, so no name leads out of the folder. */
const PLAIN_NAME = /^(?:[\w-]+\/)*[\w-][\w.-]*$/

const REDIRECT_SCRIPT =
  "location.replace(location.origin + location.pathname.replace(/\\/?$/, '/console/') + location.hash)"

/** Leads from the root to the console. Only the browser knows under which path the API is mounted. */
function rootPage(): RouteResponse {
  const policy = `default-src 'none'; script-src 'sha256-${hash('sha256', REDIRECT_SCRIPT, 'base64')}'`
  const page = `<!doctype html><title>Doorward</title><script>${REDIRECT_SCRIPT}</script>`
  return new RouteResponse('text/html; charset=utf-8', page, { 'content-security-policy': policy })
}

export async function pageFile(name: string): Promise<RouteResponse | undefined> {
  if (!PLAIN_NAME.test(name)) return undefined
  const root = dirname(createRequire(import.meta.url).resolve('doorward/package.json'))
  const bytes = await readFile(join(root, 'dist/console', name)).catch(() => undefined)
  const type = getMimeType(name) ?? 'application/octet-stream'
  return bytes && new RouteResponse(type, bytes, { 'content-security-policy': CONTENT_SECURITY_POLICY })
}

/** `path` is the root, or starts with /console. */
export async function pageAt(path: string): Promise<RouteResponse | undefined> {
  if (path === '/') return rootPage()
  // Relative, so that it holds under whatever path the API is mounted.
  if (path === '/console') return new RouteResponse('text/plain', '', { location: 'console/' }, 302)
  return pageFile(path.slice('/console/'.length) || 'index.html')
}
