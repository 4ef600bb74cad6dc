export { redteam } from './run.ts'
export type * from './types.ts'
