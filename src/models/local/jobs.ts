// What a model's worker can be asked to do, and the messages that pass between it and the application.
import { embed } from './embed.ts'
import { scoreLabels, scoreText } from './guard.ts'
import { findNames } from './names.ts'
import type { Network } from './network.ts'

export const JOBS = { embed, findNames, scoreLabels, scoreText }

export type JobName = keyof typeof JOBS
export type JobArguments<Name extends JobName> = (typeof JOBS)[Name] extends (
  network: Network,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>

/** A worker has one job at a time. It answers each, a cancelled one too, and reports progress until it does. */
export type ToWorker = { readonly job: JobName; readonly args: readonly unknown[] } | 'cancel'
export type FromWorker =
  { readonly result: unknown } | { readonly error: { readonly code: string; readonly message: string } } | 'progress'
