import { hmac } from '@noble/hashes/hmac.js'
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'

/** SHA-256 in hex or, with a key, HMAC-SHA-256. */
export function digest(text: string, key?: string): string {
  // Several times as fast, and a call takes a dozen hashes. Workers and browsers have no synchronous hash of their own.
  const node = globalThis.process?.getBuiltinModule?.('node:crypto')
  if (node)
    return key === undefined ? node.hash('sha256', text) : node.createHmac('sha256', key).update(text).digest('hex')
  const bytes = utf8ToBytes(text)
  return bytesToHex(key === undefined ? sha256(bytes) : hmac(sha256, utf8ToBytes(key), bytes))
}
