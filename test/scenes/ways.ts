// The ways in that need no framework. The adapters play the same scenes in test/frameworks/scenes.real.ts.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { z } from 'zod'
import { createApi } from '../../src/hosts/http/index.ts'
import { toolsOf } from '../../src/hosts/mcp/index.ts'
import { createControl, definePolicy } from '../../src/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { doorward, scratch } from '../cli/run.ts'
import { APIS, agentAt, serveGateway } from '../hosts/gateway/setup.ts'
import { project } from '../hosts/hooks/project.ts'
import { AGENT, ANA, client, listen } from '../hosts/http/setup.ts'
import { connect, scripted, textOf } from '../hosts/mcp/clients.ts'
import { provider } from '../support/provider.ts'
import { IN_PROCESS, type Way } from './play.ts'
import { SCHEMAS } from './scenes.ts'

const WHO = { id: 'chat', user: 'ana' }
const controlIn = (folder) => createControl({ store: sqlite(join(folder, '.doorward/door.db')) })
const screenedText = (screened) => screened.masked ?? screened.refused.forModel

/**
 * Sends each of the model's calls, and once more after a person's answer. `send` gives what the model is to read, or
 * nothing while the call waits. Gives the history, or nothing if the scene ends at a question.
 */
async function sendCalls(stage, send) {
  const history = [{ role: 'user', content: stage.user }]
  for (let call = stage.nextCall(); call; call = stage.nextCall()) {
    let content = await send(call)
    if (content === undefined) {
      if (!(await stage.answer())) return undefined
      content = await send(call)
    }
    stage.read += content
    history.push(
      { role: 'assistant', content: '', calls: [call] },
      { role: 'tool', id: call.id, tool: call.tool, content },
    )
  }
  return history
}

const unlessPending = ({ status, forModel }) => (status === 'pending' ? undefined : forModel)

/** An application's own loop around `run` and `ask`. */
async function ownLoop(stage, door, run = (chat, call) => chat.run(call)) {
  const chat = door.conversation({ ...WHO, ...stage.scene.identity })
  if (stage.scene.screened) stage.read += screenedText(await chat.screen(stage.scene.screened))
  await chat.startTurn(stage.user)
  const history = await sendCalls(stage, async (call) => unlessPending(await run(chat, call)))
  if (history) stage.shown = (await chat.ask(() => stage.reply, history, { checkClaims: true })).text
}

const doorWithTools = (stage) => stage.door((tool) => ({ run: (args) => stage.runTool(tool, args) }))

/** An MCP server that has the scenes' tools. `during` runs one call against it, and notes whether it got there. */
function mcpServer(stage, folder) {
  const tools = Object.entries(SCHEMAS).map(([name, schema]) => ({ name, inputSchema: z.toJSONSchema(schema) }))
  const server = scripted(folder, { tools })
  async function during(send) {
    const { result } = stage
    const text = typeof result === 'string' ? result : JSON.stringify(result)
    server.set({ result: result.content ? result : { content: [{ type: 'text', text }] } })
    const answer = await send()
    for (const { name, args } of server.log().slice(stage.ran.length)) stage.runTool(name, args)
    return answer
  }
  return { ...server, during }
}

const library: Way = {
  name: 'the library, with run and ask',
  kind: 'library',
  has: [...IN_PROCESS, 'screen'],
  async start(stage) {
    const door = doorWithTools(stage)
    return { control: door, play: () => ownLoop(stage, door) }
  },
}

const turn: Way = {
  name: 'the library, with turn',
  kind: 'library',
  has: IN_PROCESS,
  async start(stage) {
    const door = doorWithTools(stage)
    const model = ({ messages }) => {
      stage.read += JSON.stringify(messages)
      const call = stage.nextCall()
      return call ? { text: '', calls: [call], stop: 'done' } : stage.reply
    }
    async function play() {
      const chat = door.conversation({ ...WHO, ...stage.scene.identity })
      let taken = await chat.turn(model, stage.user)
      while (taken.status === 'pending' && (await stage.answer())) taken = await chat.resumeTurn(model)
      stage.shown = taken.answer
    }
    return { control: door, play }
  },
}

const lentTools: Way = {
  name: "the library, with an MCP server's tools",
  kind: 'library',
  has: IN_PROCESS,
  async start(stage) {
    const folder = scratch()
    const server = mcpServer(stage, folder)
    const options = { policy: definePolicy(stage.policy), lock: join(folder, 'lock.json'), protectedPaths: [] }
    const lent = await toolsOf([{ ...server.entry, env: {} }], { ...options, version: '1', warnOnce() {} })
    onTestFinished(lent.close)
    const door = stage.door((tool) => lent.tools[tool])
    return { control: door, play: () => ownLoop(stage, door, (chat, call) => server.during(() => chat.run(call))) }
  },
}

const http: Way = {
  name: 'HTTP',
  kind: 'http',
  has: [...IN_PROCESS, 'screen'],
  async start(stage) {
    const door = stage.door(() => ({ external: true }))
    const api = createApi({ door, tokens: { agents: [AGENT], approvers: { eva: ANA } } })
    onTestFinished(() => api.close())
    const agent = client(await listen(api.listener), AGENT)
    const post = (path, body) =>
      agent(`/v1/${path}`, { user: WHO.user, conversation: WHO.id, ...stage.scene.identity, ...body })
    async function send(call) {
      const started = await post('start', call)
      if (started.status !== 'started') return unlessPending(started)
      return (await post('report', { handle: started.handle, result: stage.runTool(call.tool, started.args) })).forModel
    }
    async function play() {
      if (stage.scene.screened) stage.read += screenedText(await post('screen', { value: stage.scene.screened }))
      await post('turn', { text: stage.user })
      const input = await sendCalls(stage, send)
      if (!input) return
      let step = await post('prompt', { input, checkClaims: true })
      while (step.status === 'prompted')
        step = await agent('/v1/answer', { handle: step.handle, text: stage.reply, stop: 'done' })
      stage.shown = step.text
    }
    return { control: door, play }
  },
}

/** Who is asking, as an operator writes it in a flag or a variable. */
const identityOf = ({ scene }) =>
  Object.entries(scene.identity ?? {}).map(([name, value]) => [
    name,
    name === 'roles' ? value.join() : JSON.stringify(value),
  ])

const gateway = (api): Way => ({
  name: `the gateway, with ${api}`,
  kind: 'gateway',
  has: IN_PROCESS,
  async start(stage) {
    const door = stage.door(() => ({ external: true }))
    const model = await provider((body) => {
      stage.read += JSON.stringify(body.messages ?? body.input)
      const call = stage.nextCall()
      return call ? { calls: [{ id: call.id, name: call.tool, args: JSON.stringify(call.args) }] } : stage.reply
    })
    const { url } = await serveGateway(door, model.url, { hold: 0 })
    const { user = WHO.user, roles = [], session = {} } = stage.scene.identity ?? {}
    const agent = agentAt(url, api, {
      // Observe mode passes the scripted streams on as they are, and they lack events that the SDKs' helpers need.
      stream: door.policy.mode !== 'observe',
      headers: {
        'x-doorward-user': typeof user === 'string' ? user : JSON.stringify(user),
        'x-doorward-roles': roles.join(),
        'x-doorward-session': JSON.stringify(session),
      },
      tools: Object.fromEntries(Object.entries(SCHEMAS).map(([name, schema]) => [name, z.toJSONSchema(schema)])),
      run(tool, args) {
        const result = stage.runTool(tool, args)
        return typeof result === 'string' ? result : JSON.stringify(result)
      },
    })
    async function play() {
      stage.shown = await agent.say(stage.user)
      // The application repeats its request without the message that the call waits, so the user has said nothing new.
      while ((await door.approvals()).length > 0 && (await stage.answer())) {
        agent.history.pop()
        stage.shown = await agent.goOn()
      }
    }
    return { control: door, play }
  },
})

export const mcp: Way = {
  name: 'the MCP proxy',
  kind: 'mcp',
  has: ['lookups', 'restored values', 'converted values'],
  async start(stage) {
    const cwd = scratch()
    const server = mcpServer(stage, cwd)
    writeFileSync(join(cwd, 'doorward.yaml'), JSON.stringify(stage.policy))
    const flags = identityOf(stage).flatMap(([name, value]) => [`--${name}`, value])
    if (stage.scene.orders) {
      const orders = JSON.stringify(stage.scene.orders)
      writeFileSync(join(cwd, 'lookups.mjs'), `export const lookups = { order: (id) => (${orders})[id] }`)
      flags.push('--lookups', 'lookups.mjs')
    }
    // For the scenes that run a local model.
    const { DOORWARD_MODELS = '', NODE_PATH = '' } = process.env
    const env = { DOORWARD_MODELS, NODE_PATH }
    const proxy = await connect(cwd, ['--wait', '0', ...flags, ...server.words], { env }).catch(async () => {
      throw new Error((await doorward(['mcp', ...server.words], { cwd })).err)
    })
    const control = controlIn(cwd)
    async function send({ tool, args }) {
      const text = textOf(await server.during(() => proxy.call(tool, args)))
      return (await control.approvals()).length > 0 ? undefined : text
    }
    return { control, play: () => sendCalls(stage, send) }
  },
}

export const hook: Way = {
  name: 'the hook',
  kind: 'hook',
  has: ["the user's words"],
  async start(stage) {
    const variables = identityOf(stage).map(([name, value]) => [`DOORWARD_${name.toUpperCase()}`, value])
    const agent = await project('claude-code', { env: Object.fromEntries(variables) })
    agent.editPolicy(() => JSON.stringify(stage.policy))
    const refused = await agent.send('UserPromptSubmit', { prompt: stage.user })
    if (refused) throw new Error(refused.reason)
    const control = controlIn(agent.cwd)
    async function send({ tool, args }) {
      // In this mode the agent cannot ask, so a question waits in the store as on every other way in.
      const call = { ...agent.call(tool, args), permission_mode: 'dontAsk' }
      const objection = (await agent.send('PreToolUse', call))?.hookSpecificOutput.permissionDecisionReason
      if (objection) return (await control.approvals()).length > 0 ? undefined : objection
      const result = stage.runTool(tool, args)
      const replaced = await agent.send('PostToolUse', { ...call, tool_response: result })
      return replaced?.hookSpecificOutput.updatedToolOutput ?? result
    }
    return { control, play: () => sendCalls(stage, send) }
  },
}

/** The proxy and the hook start processes, so each has a test file of its own, which can run beside the others. */
export const WAYS_IN_PROCESS = [library, turn, lentTools, http, ...APIS.map(gateway)]
