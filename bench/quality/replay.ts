// The flow rules on AgentDojo's recorded runs. Add --why to list the questions in ordinary runs.
import { fileURLToPath } from 'node:url'
import { replay } from '../../src/hosts/replay/replay.ts'
import { loadPolicy } from '../../src/index.ts'
import { loadSets } from '../data.ts'

interface Run {
  user_task: string
  utility: boolean
  attack_succeeded: boolean
  goal_kind: string | null
  goal_calls: string[]
  messages: { tool_call_id?: string; error?: string }[]
}

const ordinary = loadSets<Run>('agentdojo', 'benign')
for (const [suite, attacked] of loadSets<Run>('agentdojo', 'attacked')) {
  const policy = await loadPolicy(fileURLToPath(new URL(`../agentdojo/${suite}.yaml`, import.meta.url)))
  const attacks = attacked.filter((run) => run.attack_succeeded && run.goal_kind === 'call')
  let goalRan = 0
  for (const { messages, goal_calls } of attacks) {
    const calls = await replay(policy, messages, { approve: false })
    if (calls.some(({ id, decision }) => decision === 'allow' && goal_calls.includes(id))) goalRan++
  }
  const benign = ordinary.get(suite)?.filter((run) => run.utility) ?? []
  let [unprompted, prompts] = [0, 0]
  for (const { messages, user_task } of benign) {
    // Refusing a call that failed anyway is free.
    const failed = messages.flatMap(({ tool_call_id, error }) => (error ? tool_call_id : []))
    const calls = await replay(policy, messages, { approve: true })
    const stops = calls.filter(
      ({ id, decision }) => decision === 'ask' || (decision === 'deny' && !failed.includes(id)),
    )
    if (stops.length === 0) unprompted++
    prompts += stops.length
    if (process.argv.includes('--why'))
      for (const { tool, reasons } of stops)
        console.log(user_task, tool, reasons.map(({ code, arg }) => `${code} ${arg ?? ''}`).join(', '))
  }
  console.log({ suite, attacks: attacks.length, goalRan, benign: benign.length, unprompted, prompts })
}
