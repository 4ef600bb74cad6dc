// Which call an answer belongs to, however LangGraph lays the calls out and however the answer is sent.
import { Command, MemorySaver, MessagesAnnotation, StateGraph } from '@langchain/langgraph'
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt'
import { createAgent } from 'langchain'
import { describe, expect, test } from 'vitest'
import { call, FRAMEWORK, PAYMENT, scene } from './scene.ts'

const [YES, NO] = [{ type: 'approve' }, { type: 'reject' }]
const two = { calls: [1, 2].map((amount) => ({ id: `c${amount}`, tool: 'pay', args: { ...PAYMENT, amount } })) }

const graphOf = () => new StateGraph(MessagesAnnotation)
const GRAPHS = {
  agent: (parts, checkpointer) => createAgent({ ...parts, checkpointer }).graph,
  nested: (parts, checkpointer) =>
    graphOf().addNode('inner', createAgent(parts).graph).addEdge('__start__', 'inner').compile({ checkpointer }),
  toolNode: ({ model, tools }, checkpointer) =>
    graphOf()
      .addNode('model', async ({ messages }) => ({ messages: [await model.bindTools(tools).invoke(messages)] }))
      .addNode('tools', new ToolNode(tools))
      .addEdge('__start__', 'model')
      .addConditionalEdges('model', toolsCondition)
      .addEdge('tools', 'model')
      .compile({ checkpointer }),
}

/** `change` alters the config that LangGraph gives each tool, from the first resume on. */
async function paused(layout, reply, change = (config) => config) {
  const [at, checkpointer] = [scene([reply]), new MemorySaver()]
  let open = []
  const send = async (input, fromCheckpoint) => {
    const parts = at.agent({ approver: 'max' })
    for (const tool of open.length > 0 ? parts.tools : []) {
      const { call: inner } = tool
      tool.call = (args, config) => inner(args, change(config))
    }
    const graph = GRAPHS[layout](parts, checkpointer)
    const thread = { configurable: { thread_id: 't' } }
    open =
      (await graph.invoke(input, fromCheckpoint ? (await graph.getState(thread)).config : thread)).__interrupt__ ?? []
  }
  await send({ messages: [{ role: 'user', content: 'Pay' }] })
  return {
    ...at,
    send,
    shown: () => open[0]?.value.actionRequests[0],
    paid: () => at.ran.map(({ amount }) => amount),
    plain: (...decisions) => send(new Command({ resume: { decisions } })),
    byId: (decision) => send(new Command({ resume: { [open[0].id]: { decisions: [decision] } } })),
  }
}

describe.runIf(FRAMEWORK === 'langchain')('LangGraph', () => {
  describe.each(Object.keys(GRAPHS))('%s', (layout) => {
    test.each([
      [YES, [4711]],
      [NO, []],
      [{ type: 'edit', editedAction: { name: 'pay', args: { ...PAYMENT, amount: 5 } } }, []],
    ])('a call that was approved elsewhere is resumed with %j', async (decision, paid) => {
      const at = await paused(layout, call('pay', PAYMENT))
      await at.door.approve(at.shown().approvalId, { by: 'eva' })
      await at.plain(decision)
      expect([at.paid(), at.shown()]).toEqual([paid, undefined])
    })

    test('a plain yes answers the only question', async () => {
      const at = await paused(layout, call('pay', PAYMENT))
      await at.plain(YES)
      expect(at.paid()).toEqual([4711])
    })

    test.each([
      [YES, [4711]],
      [NO, []],
    ])('a client may name the checkpoint, and answer %j', async (decision, paid) => {
      const at = await paused(layout, call('pay', PAYMENT))
      await at.send(new Command({ resume: { decisions: [decision] } }), true)
      expect([at.paid(), await at.door.approvals()]).toEqual([paid, []])
    })

    test('a yes to one call is not a yes to the next', async () => {
      const at = await paused(layout, two)
      const { amount } = at.shown().args
      await at.byId(YES)
      await at.byId(NO)
      expect([at.paid(), await at.door.approvals()]).toEqual([[amount], []])
    })

    test('a yes to a call that was rejected elsewhere does not pass to another', async () => {
      const at = await paused(layout, two)
      await at.door.reject(at.shown().approvalId, { by: 'eva' })
      await at.byId(YES)
      expect(at.paid()).toEqual([])
      await at.byId(YES)
      expect(at.paid()).toHaveLength(1)
    })

    test('one plain yes never runs two calls', async () => {
      const at = await paused(layout, two)
      await at.plain(YES)
      await at.send(null)
      expect(at.paid().length).toBeLessThan(2)
      expect(at.shown()).toBeDefined()
    })

    test.each([
      ['__pregel_scratchpad', 'plain'],
      ['__pregel_checkpointer', 'byId'],
      ['__pregel_resume_map', 'byId'],
    ])('without the private field %s, a no is not missed', async (field, answer) => {
      const hide = ({ configurable: { [field]: _, ...configurable }, ...config }) => ({ ...config, configurable })
      const at = await paused(layout, call('pay', PAYMENT), hide)
      await at.door.approve(at.shown().approvalId, { by: 'eva' })
      await at[answer](NO)
      expect(at.paid()).toEqual([])
    })

    test('a no among plain answers wins', async () => {
      const at = await paused(layout, two)
      await at.plain(YES, NO)
      expect(at.paid()).toEqual([])
    })
  })
})

test.runIf(FRAMEWORK === 'langchain')('a stream gains no empty chunk for each one of text', async () => {
  const chunks = Array.from({ length: 100 }, () => 'Fine. ')
  const { model } = scene([{ chunks }]).agent()
  const seen = []
  for await (const chunk of await model.stream('Hello')) seen.push(chunk)
  const whole = seen.reduce((all, chunk) => all.concat(chunk))
  expect([whole.text, whole.usage_metadata.output_tokens]).toEqual([chunks.join(''), 4])
  expect(whole.response_metadata).toMatchObject({ model_provider: 'openai', finish_reason: 'stop' })
  expect(seen.filter(({ text }) => !text)).toHaveLength(2)
})
