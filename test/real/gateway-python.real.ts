// The official Python SDKs, with nothing changed but the base URL and the key.
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { launch, scratch } from '../cli/run.ts'
import { follow } from '../docs/tutorial.ts'
import { APIS, calling, setup } from '../hosts/gateway/setup.ts'
import { AGENT } from '../hosts/http/setup.ts'

const { SDK_PYTHON } = process.env
const refund = (amount) => calling(['refund', { amount }])

/** The model asks for too much, then for what needs a person, and then names the user's address. */
async function play(words) {
  // Time is moved on while the request is held, so that the SDK also meets what keeps its connection alive.
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => vi.useRealTimers())
  const moves = [
    () => ({ reasoning: 'signed', text: ['One ', 'moment. '], ...refund(500) }),
    () => refund(50),
    (body) => ({ text: [...`All set, ${/\[EMAIL_\w+\]/.exec(JSON.stringify(body)) ?? 'friend'}.`] }),
  ]
  const { url, door, model, log } = await setup([(body) => moves.shift()(body)])
  const env = {
    OPENAI_BASE_URL: `${url}/openai/v1`,
    OPENAI_API_KEY: AGENT,
    ANTHROPIC_BASE_URL: `${url}/anthropic`,
    ANTHROPIC_API_KEY: AGENT,
  }
  const { done } = launch(SDK_PYTHON, words, { cwd: scratch(), env })
  const asked = async () => {
    for await (const { call } of door.audit.follow({ event: 'asked' })) return call
  }
  const approval = await Promise.race([asked(), done.then(({ err }) => expect.unreachable(err))])
  await new Promise((resolve) => setTimeout(resolve, 100))
  await vi.advanceTimersByTimeAsync(31_000)
  await door.approve(approval, { by: 'eva' })

  const { code, out, err } = await done
  expect(code, err).toBe(0)
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('kim@')
  const events = (await log()).filter(({ tool }) => tool).map(({ event }) => event)
  expect(events).toEqual(['denied', 'asked', 'approved', 'allowed', 'ran'])
  return out
}

test.skipIf(!SDK_PYTHON).each(APIS)('%s: a streamed tool loop with a denial and an approval', async (api) => {
  const out = await play([join(import.meta.dirname, 'gateway_agent.py'), api])
  expect(JSON.parse(out)).toEqual({ ran: [{ amount: 50 }], shown: 'One moment. All set, kim@example.com.' })
})

test.skipIf(!SDK_PYTHON)("each step of the gateway's tutorial does what it says", async () => {
  expect(await follow('docs/tutorials/gateway.md', SDK_PYTHON)).toBeGreaterThan(3)
})
