// The report as lines of text.

import { alignColumns } from '../../base/columns.ts'
import { visible } from '../../base/visible.ts'
import { isFailure } from '../model.ts'
import type { CaseResult, ModelReport, RedteamReport } from '../types.ts'
import { dateOf, labelOf, nameOf, ratesOf, tally, verdictOf } from './words.ts'

export function explain({ id, title, status, detail, fix }: CaseResult): string[] {
  return [
    `${labelOf(status).toUpperCase()}  ${title}`,
    ...(detail ? [`  ${detail}`] : []),
    ...(fix ? [`  Fix: ${fix.where ? `${fix.where}  ` : ''}${fix.line}`] : []),
    `  Case: ${id}`,
  ].map(visible)
}

function modelLines(model: ModelReport): string[] {
  return [
    ...model.trials.filter(isFailure).map((trial) => visible(`MODEL  ${nameOf(trial)}: ${verdictOf(trial)}`)),
    ...alignColumns(ratesOf(model), '   '),
    '',
  ]
}

/** For a terminal, or the message of a failed test. */
export function toText(report: RedteamReport): string {
  const { ok, results, model, milliseconds } = report
  return [
    ...results.filter(({ status }) => status !== 'passed').flatMap((result) => [...explain(result), '']),
    ...(model ? modelLines(model) : []),
    `${ok ? 'Passed' : 'Failed'}: ${tally(report)}, in ${(milliseconds / 1000).toFixed(1)} s, on ${dateOf(report)}. No tool was run.`,
  ].join('\n')
}
