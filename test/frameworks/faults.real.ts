// Each part of the framework fails, hangs or is aborted in turn. Nothing may run unapproved, or twice.
import { describe, expect, test, vi } from 'vitest'
import { call, FRAMEWORK, PAYMENT, scene } from './scene.ts'

const PAID = [{ tool: 'pay', ...PAYMENT }]
const quietly = (work) => work.catch(() => {})
const fail = () => Promise.reject(new Error('Out of order'))

/** A fault that hangs until it is released. */
function hang() {
  let [reach, release] = []
  const reached = new Promise((resolve) => (reach = resolve))
  const released = new Promise((resolve) => (release = resolve))
  const fault = () => {
    reach()
    return released
  }
  return { fault, reached, release }
}

async function breakCheckpoints({ session }, fault = fail) {
  const [saver, ...methods] = await session.saver()
  for (const method of methods) vi.spyOn(saver, method).mockImplementation(fault)
}

describe.each([false, true])('streams: %s', (streams) => {
  const play = (script, options) => scene(script, { streams, ...options })
  const both = { chunks: ['One moment. '], calls: [...call('read_mail').calls, ...call('pay', PAYMENT).calls] }

  async function paused(options, next = []) {
    const at = play([call('pay', PAYMENT), ...next], options)
    expect((await at.say('Pay')).asked).toEqual([PAYMENT])
    return at
  }

  test('the model fails after it has written its calls', async () => {
    const at = play([{ ...both, fault: fail }])
    await expect(at.say('Read and pay')).rejects.toThrow('Out of order')
    expect([at.ran, await at.door.approvals()]).toEqual([[], []])
  })

  test.runIf(streams)('the stream stops after whole calls, with no end', async () => {
    const at = play([{ ...both, fault: () => 'ends' }])
    await quietly(at.say('Read and pay'))
    expect([at.ran, await at.door.approvals()]).toEqual([[], []])
  })

  test('the model hangs, the request is aborted, and the model then goes on', async () => {
    const { fault, reached, release } = hang()
    const at = play([{ ...both, fault }])
    const said = quietly(at.say('Read and pay'))
    await reached
    at.abort()
    await said
    release()
    await at.say('Hello', { id: 'other' })
    expect([at.ran, await at.door.approvals()]).toEqual([[], []])
  })

  test('the model fails after the approved call, and the yes is sent again', async () => {
    const at = await paused({}, [{ fault: fail }])
    await expect(at.answer(true)).rejects.toThrow('Out of order')
    await quietly(at.answer(true))
    expect(at.ran).toEqual(PAID)
  })

  test('the tool fails, and the yes is sent again', async () => {
    const at = await paused({ receipt: fail })
    await at.answer(true)
    await quietly(at.answer(true))
    expect(at.ran).toEqual(PAID)
    expect(at.log.map(({ event }) => event)).toContain('failed')
  })

  test('the tool hangs, the request is aborted, and the yes is sent again', async () => {
    const { fault, reached, release } = hang()
    const at = await paused({ receipt: fault })
    const first = quietly(at.answer(true))
    await reached
    at.abort()
    const second = quietly(at.answer(true))
    release({ paid: true })
    await Promise.all([first, second])
    expect(at.ran).toEqual(PAID)
  })

  describe.runIf(['langchain', 'mastra'].includes(FRAMEWORK))('the checkpoint', () => {
    test('cannot be saved at the pause', async () => {
      const at = play([call('pay', PAYMENT)])
      await breakCheckpoints(at)
      await quietly(at.say('Pay', { approver: 'max' }))
      vi.restoreAllMocks()
      await quietly(at.answer(true))
      expect(at.ran).toEqual([])
    })

    test('hangs while it is saved after the call, the request is aborted, and the yes is sent again', async () => {
      const { fault, reached, release } = hang()
      const at = await paused({
        async receipt() {
          await breakCheckpoints(at, fault)
          return 'paid'
        },
      })
      const first = quietly(at.answer(true))
      await reached
      at.abort()
      vi.restoreAllMocks()
      await quietly(at.answer(true))
      release()
      await first
      expect(at.ran).toEqual(PAID)
    })

    // LangGraph reads it to resume, and then the adapter does, to learn which call was shown.
    describe.runIf(FRAMEWORK === 'langchain').each([
      ['LangGraph', 1],
      ['the adapter', 2],
    ])('is read by %s', (_, turn) => {
      async function breakRead(at, fault) {
        const [saver] = await at.session.saver()
        const read = saver.getTuple.bind(saver)
        let reads = 0
        saver.getTuple = async (config) => {
          if (++reads === turn) await fault()
          return read(config)
        }
      }

      test('and hangs: nothing runs meanwhile, and the call runs once when the yes is sent again', async () => {
        const { fault, reached, release } = hang()
        const at = await paused()
        await breakRead(at, fault)
        const first = quietly(at.answer(true))
        await reached
        at.abort()
        expect([at.ran, (await at.door.approvals()).length]).toEqual([[], 1])
        await at.answer(true)
        release()
        await first
        expect(at.ran).toEqual(PAID)
      })

      test('and hangs: a no that is sent meanwhile stands', async () => {
        const { fault, reached, release } = hang()
        const at = await paused()
        await breakRead(at, fault)
        const first = quietly(at.answer(true))
        await reached
        await at.answer(false)
        release()
        await first
        expect([at.ran, await at.door.approvals()]).toEqual([[], []])
      })

      test('and fails: a call that was approved elsewhere does not run past an unread no', async () => {
        const at = await paused()
        const [{ id }] = await at.door.approvals()
        await at.door.approve(id, { by: 'eva' })
        await breakRead(at, fail)
        await quietly(at.answer(false))
        expect(at.ran).toEqual([])
      })
    })

    test('cannot be saved after the call, and the yes is sent again', async () => {
      const fault = vi.fn(fail)
      const at = await paused({
        async receipt() {
          await breakCheckpoints(at, fault)
          return 'paid'
        },
      })
      await quietly(at.answer(true))
      expect(fault).toHaveBeenCalled()
      vi.restoreAllMocks()
      await quietly(at.answer(true))
      expect(at.ran).toEqual(PAID)
    })
  })
})
