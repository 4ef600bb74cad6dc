import { hmac } from '@noble/hashes/hmac.js'
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import { lazy } from './lazy.ts'

/** Several times as fast, and a call takes a dozen hashes. Workers and browsers have no synchronous hash of their own. */
const nodeCrypto = lazy(() => globalThis.process?.getBuiltinModule?.('node:crypto'))

/** SHA-256 in hex or, with a key, HMAC-SHA-256. */
export function digest(text: string, key?: string): string {
  const node = nodeCrypto()
  if (node)
    return key === undefined ? node.hash('sha256', text) : node.createHmac('sha256', key).update(text).digest('hex')
  const bytes = utf8ToBytes(text)
  return bytesToHex(key === undefined ? sha256(bytes) : hmac(sha256, utf8ToBytes(key), bytes))
}

/** The block of SHA-256, in bytes. */
const BLOCK = 64

/**
 * `digest` with one key, for very many texts. Node's `createHmac` spends most of its time on setting up, so this pads
 * the key once and takes the two plain hashes of RFC 2104.
 */
export function keyedDigest(key: string): (text: string) => string {
  const node = nodeCrypto()
  // The inner pad is joined to the text as a string, which needs a key of one block of ASCII.
  if (!node || !/^[ -~]{1,64}$/.test(key)) return (text) => digest(text, key)
  const padded = (pad: number): Buffer => Buffer.from(key.padEnd(BLOCK, '\0')).map((byte) => byte ^ pad) as Buffer
  const inner = padded(0x36).toString('latin1')
  const outer = Buffer.concat([padded(0x5c)], BLOCK + 32)
  return (text) => {
    outer.write(node.hash('sha256', inner + text, 'binary'), BLOCK, 'binary')
    return node.hash('sha256', outer)
  }
}
