export type { Call } from './call.ts'
export { type CallsReading, readCalls } from './calls.ts'
export { type JsonReading, readArguments, readJson } from './json.ts'
export type { Refused, ReplyCode } from './refusal.ts'
