// One request to the assistant example, served by its route and by a model. A model that takes no time shows what the
// turn itself costs. Set MODEL and MODEL_URL, as for the examples, to time a real one too.
import { rmSync } from 'node:fs'
import type { Model } from '../../dist/index.js'
import { OPTIONS, openAssistant } from '../../examples/assistant/assistant.ts'
import { sampleHome } from '../../examples/assistant/sample.ts'
import { modelFrom } from '../../examples/model.ts'
import { compare, type Row } from '../measure.ts'

const instant: Model = async ({ messages }) =>
  messages.at(-1)?.role === 'tool'
    ? 'There is enough.'
    : { text: '', calls: [{ id: '1', tool: 'get_memory', args: {} }], stop: 'done' }

export async function* rows(): AsyncGenerator<Row> {
  const home = await sampleHome()
  const door = await openAssistant(home)
  const turn = (model: Model, fast: boolean) => async (): Promise<void> => {
    const chat = door.conversation({ id: crypto.randomUUID(), user: 'ana' })
    const { status, path, error } = await chat.turn(model, 'How much memory is free?', { ...OPTIONS, fast })
    if (status !== 'answered' || (path === 'model') === fast) throw new Error(error ?? `${status} by ${path}`)
  }
  const versus = (name: string, model: Model): Promise<Row> =>
    compare(
      { job: 'A routed turn, on SQLite', through: 'library', peer: `Its model path, with ${name}` },
      turn(model, true),
      turn(model, false),
    )
  try {
    yield await versus('an instant model', instant)
    const real = await modelFrom(process.env)
    if (real) yield await versus(String(process.env.MODEL), real)
  } finally {
    await door.close()
    rmSync(home, { recursive: true })
  }
}
