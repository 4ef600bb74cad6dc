// The requests other than tool calls. The policy lists each as a tool, under the name of its method.
import type { JsonObject } from '../../base/json.ts'

/** What a server may ask of a client, and the capability that each needs. */
export const SERVER_REQUESTS = {
  'sampling/createMessage': 'sampling',
  'elicitation/create': 'elicitation',
  'roots/list': 'roots',
} as const
export type ServerRequestMethod = keyof typeof SERVER_REQUESTS

const TEXT = { type: 'string' }
export const ANY_OBJECT = { type: 'object', additionalProperties: true }
const BY_URI = { type: 'object', properties: { uri: TEXT }, required: ['uri'] }

/** What a client may ask of a server, and the schema of each. */
export const CLIENT_REQUESTS = {
  'resources/read': BY_URI,
  'resources/subscribe': BY_URI,
  'resources/unsubscribe': BY_URI,
  'prompts/get': { type: 'object', properties: { name: TEXT, arguments: ANY_OBJECT }, required: ['name'] },
  'completion/complete': { type: 'object', properties: { ref: ANY_OBJECT, argument: ANY_OBJECT, context: ANY_OBJECT } },
} satisfies Record<string, JsonObject>
export type ClientRequestMethod = keyof typeof CLIENT_REQUESTS

export const isReserved = (name: string): boolean =>
  Object.hasOwn(SERVER_REQUESTS, name) || Object.hasOwn(CLIENT_REQUESTS, name)
