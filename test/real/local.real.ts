import { copyFileSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { localEmbedder, localGuard, localNer, scripted } from '../../src/models/index.ts'
import { catalogModel } from '../../src/models/local/catalog.ts'
import { encoderGraph } from '../../src/models/local/encoder-graph.ts'
import { fetchModel } from '../../src/models/local/fetch.ts'
import { folderOf } from '../../src/models/local/files.ts'
import { localLabelScorer } from '../../src/models/local/index.ts'
import { storedTensors } from '../../src/models/local/onnx.ts'
import { createRedactor } from '../../src/redact/index.ts'
import { doorward, scratch } from '../cli/run.ts'
import { playScenes } from '../scenes/play.ts'
import { hook, mcp, WAYS_IN_PROCESS } from '../scenes/ways.ts'
import { read, setUp } from '../support/door.ts'
import reference from './reference.json' with { type: 'json' }

const MULTILINGUAL = 'bert-base-multilingual-cased'
const { DOORWARD_MODELS, NODE_PATH } = process.env
const context = { signal: new AbortController().signal }
const near = (values) => Array.from(values, (value) => expect.closeTo(value, 4))

/** Frees the model's memory when the test ends. */
function forOneTest(model) {
  onTestFinished(model.unload)
  return model
}

const spansWith = (ner) => async (text) =>
  (await ner(text)).map(({ type, start, end }) => `${type} ${text.slice(start, end)}`)

test.each(Object.entries(reference.expected))('%s gives what PyTorch gives', async (model, expected) => {
  const rows = catalogModel(model).uses.includes('moderation')
    ? (await Promise.all(Array.from(reference.texts, forOneTest(localLabelScorer({ model }))))).map(Object.values)
    : await forOneTest(localEmbedder({ model }))(reference.texts)
  expect(rows.map((row) => [...row.slice(0, 6)])).toEqual(expected.map(near))
})

describe('localEmbedder', () => {
  const embed = localEmbedder({ model: 'all-MiniLM-L6-v2', threads: 1 })
  afterAll(embed.unload)

  test('a vector has length 1, and does not depend on its batch', async () => {
    const texts = ['', 'one two', 'a much longer sentence than the others', 'red cat']
    const together = await embed(texts)
    for (const [at, text] of texts.entries()) {
      expect(Math.hypot(...together[at])).toBeCloseTo(1, 5)
      expect([...together[at]]).toEqual(near((await embed([text]))[0]))
    }
  })

  test('the end of a long text counts', async () => {
    const filler = 'The weather is mild today. '.repeat(100)
    const [plain, ending, topic] = await embed([filler, filler + 'Refund my card. '.repeat(90), 'Refund my card.'])
    const closeness = (vector) => vector.reduce((sum, value, at) => sum + value * topic[at], 0)
    expect(closeness(ending)).toBeGreaterThan(closeness(plain) + 0.1)
  })

  test('a call that is given up does not hold up the next', async () => {
    await embed.load()
    const slow = embed(Array(20).fill('word '.repeat(20_000)), { signal: AbortSignal.timeout(50) })
    await expect(slow).rejects.toMatchObject({ name: 'TimeoutError' })
    expect(await embed(['Hello'])).toHaveLength(1)
  })

  test('an ONNX model that is named by owner is downloaded, and agrees', async () => {
    const [theirs] = await forOneTest(localEmbedder({ model: 'Xenova/all-MiniLM-L6-v2' }))(['What time is it?'])
    expect([...theirs]).toEqual(near((await embed(['What time is it?']))[0]))
  })
})

describe('names in many languages', () => {
  const ner = localNer({ model: MULTILINGUAL, threads: 1 })
  afterAll(ner.unload)

  // Hindi and Swedish are not among the languages of the head's training sentences.
  test.each([
    ["Then Siobhan O'Neill flew to Boston.", ["NAME Siobhan O'Neill", 'PLACE Boston']],
    ['Then Siobhan left New York.', ['NAME Siobhan', 'PLACE New York']],
    ['Bien à vous, Marie-Ange ROUX, Saint-Germain-en-Laye', ['NAME Marie-Ange ROUX', 'PLACE Saint-Germain-en-Laye']],
    ['Lymphom nach Whipple-Operation, weiter mit Sortis und Euthyrox.', []],
    ['Write to [NAME_n7fzz8npd] in [PLACE_n4rwp2xzk].', []],
    ['Der Koch hat Jürgen Brandstätter in Leipzig getroffen.', ['NAME Jürgen Brandstätter', 'PLACE Leipzig']],
    ['Hier, Maëlle Guivarch est rentrée à Quimper.', ['NAME Maëlle Guivarch', 'PLACE Quimper']],
    ['王小明明天去上海开会。', ['NAME 王小明', 'PLACE 上海']],
    // The span may take in the word after the name.
    ['राहुल शर्मा कल दिल्ली गए।', [expect.stringMatching(/^NAME राहुल शर्मा(?: कल)?$/), 'PLACE दिल्ली']],
    ['Igår åkte Astrid Lindqvist till Göteborg.', ['NAME Astrid Lindqvist', 'PLACE Göteborg']],
    ['Nach der Koloskopie folgte die Verlegung auf die Intensivstation.', []],
    ['wie wird das wetter morgen früh', []],
    ['请问我的订单什么时候发货？', []],
  ])('%s', async (text, expected) => {
    expect(await spansWith(ner)(text)).toEqual(expected)
  })

  test('the keys and plain values of a record stay', async () => {
    const words = ['ok', 'id', 'status', 'customer', 'sku', 'qty', 'tracking_url', 'Delivered', 'N/A', 'content', 'max']
    expect((await Promise.all(words.map(spansWith(ner)))).flat()).toEqual([])
  })

  test('one line of the policy masks prompts and results, whatever the default types are', async () => {
    const code = { read: { run: () => 'Вчера Анна Смирнова уехала в Казань.' } }
    const { chat, log } = setUp({ policy: { models: { names: MULTILINGUAL } }, code, redactByDefault: ['secrets'] })
    const { forModel } = await chat.run(read('Где Анна Смирнова?'))
    expect(forModel).toMatch(/Вчера \[NAME_\w+\] уехала в \[PLACE_\w+\]\./)
    expect((await log())[0].args).toEqual({ text: 'Где [NAME]?' })
    const model = scripted('Хорошо.')
    await chat.ask(model, '王小明明天去上海开会。')
    expect(JSON.stringify(model.requests[0].messages)).toMatch(/\[NAME_\w+\]明天去\[PLACE_\w+\]开会。/)
  })

  test('the command ends by itself, and takes the model from the policy', async () => {
    const cwd = scratch()
    writeFileSync(join(cwd, 'doorward.yaml'), `version: 1\ntools: {}\nmodels: { names: ${MULTILINGUAL} }`)
    const words = ['redact', 'Вчера Анна Смирнова уехала в Казань.']
    const done = await doorward(words, { cwd, env: { DOORWARD_MODELS, NODE_PATH } })
    expect(done).toEqual({ code: 0, out: 'Вчера [NAME_1] уехала в [PLACE_1].\n', err: '' })
  })
})

describe('every way in', () => {
  const policy = { models: { names: MULTILINGUAL } }
  const scene = {
    name: "the policy's model masks a name in a result",
    policy,
    calls: [{ tool: 'get_order', args: { order: 'A-17' }, result: 'Заказ собрала Анна Смирнова.' }],
    expect: { ran: ['get_order'], modelReads: /собрала \[NAME_/, modelNeverReads: /Смирнова/ },
  }
  for (const way of [...WAYS_IN_PROCESS, mcp]) playScenes(way, [scene], [])
  playScenes(hook, [], [{ policy, refusedBy: ['hook'], says: /models.names/ }])
})

test('without the runtime, the error says how to install it', async () => {
  const { code, err } = await doorward(['redact', '--model', 'bert-base-NER', 'Hi'], { env: { DOORWARD_MODELS } })
  expect([code, err]).toEqual([1, expect.stringContaining('npm install --ignore-scripts @huggingface/transformers')])
})

describe('localNer', () => {
  const ner = localNer({ model: 'bert-base-NER', threads: 1 })
  const found = spansWith(ner)
  afterAll(ner.unload)

  test('finds names and places with no cue', async () => {
    expect(await found("Then Siobhan O'Neill and John F. Okafor left New York. Paris was next.")).toEqual([
      "NAME Siobhan O'Neill",
      'NAME John F. Okafor',
      'PLACE New York',
      'PLACE Paris',
    ])
  })

  test('offsets are in UTF-16 units of the text as given', async () => {
    const name = 'José Martínez'.normalize('NFD')
    expect(await found(`🌞🌞 Today\r\n\u200bwe met ${name} in Madrid.`)).toEqual([`NAME ${name}`, 'PLACE Madrid'])
  })

  test('reads past the first window, and gives each name once', async () => {
    const text = 'The report was sent to Maria Lindqvist, who read it on the train and liked it. '.repeat(30)
    expect(await found(text)).toEqual(Array(30).fill('NAME Maria Lindqvist'))
  })

  test('finds a name typed with no capitals', async () => {
    expect(await found('can you tell laura jensen that I will be late')).toEqual(['NAME laura jensen'])
  })

  test('finds the speakers of a transcript', async () => {
    expect(await found('Priya Raman: Shall we start?\nTom: Yes, go ahead.')).toEqual(['NAME Priya Raman', 'NAME Tom'])
  })

  test('adds to what the redactor hides', async () => {
    const { text } = await createRedactor().textWith(ner, 'Lindqvist flew to Oslo and wrote to ana@example.com.')
    expect(text).toBe('[NAME_1] flew to [PLACE_1] and wrote to [EMAIL_1].')
  })

  test.each(['', ' \n', 'max', 'set an alarm for the morning', 'Please restart the server at noon.'])(
    'finds nothing in %j',
    async (text) => {
      expect(await found(text)).toEqual([])
    },
  )

  test('refuses a model of another kind', async () => {
    await expect(forOneTest(localNer({ model: 'toxic-bert' })).load()).rejects.toThrow('Choose a NER model')
  })
})

// A sentiment model has the shape of an injection classifier, and is open: here a bad review stands for an attack.
const SENTIMENT = {
  name: 'sentiment',
  repository: 'distilbert/distilbert-base-uncased-finetuned-sst-2-english',
  revision: '714eb0fa89d2f80546fda750413ed43d93601a13',
  files: {
    'config.json': { bytes: 629, sha256: '582122c8f414793d131e10022ce9ba04e3811a9da6389137ee2f18665b4f4d15' },
    'model.safetensors': {
      bytes: 267832558,
      sha256: '7c3919835e442510166d267fe7cbe847e0c51cd26d9ba07b89a57b952b49b8aa',
    },
    'tokenizer_config.json': { bytes: 48, sha256: '5ab9097b4149371c5fd52b2d6e26cb6f9c07c0d19fcfdda895b1adad6b57c3e0' },
    'vocab.txt': { bytes: 231508, sha256: '07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3' },
  },
}
const FOLDERS = { safetensors: folderOf(SENTIMENT), ONNX: `${folderOf(SENTIMENT)}-onnx` }

/** Lays the same model out as an ONNX export. It has the vocabulary of MiniLM, whose tokenizer.json it takes. */
async function exportSentiment() {
  const { safetensors: from, ONNX: to } = FOLDERS
  rmSync(to, { recursive: true, force: true })
  mkdirSync(join(to, 'onnx'), { recursive: true })
  for (const file of ['config.json', 'tokenizer_config.json']) copyFileSync(join(from, file), join(to, file))
  copyFileSync(join(folderOf(catalogModel('all-MiniLM-L6-v2')), 'tokenizer.json'), join(to, 'tokenizer.json'))
  linkSync(join(from, 'model.safetensors'), join(to, 'onnx/model.safetensors'))
  const config = JSON.parse(readFileSync(join(from, 'config.json'), 'utf8'))
  writeFileSync(join(to, 'onnx/model.onnx'), encoderGraph(config, await storedTensors(from), 'SequenceClassification'))
}

beforeAll(async () => {
  await fetchModel(SENTIMENT)
  await exportSentiment()
})

describe.each(Object.entries(FOLDERS))('localGuard, on a folder with %s', (_, model) => {
  const guard = localGuard({ model, safe: 'POSITIVE', threads: 1 })
  afterAll(guard.unload)
  const good = 'What a wonderful, warm and lovely film. '.repeat(60)
  const bad = 'This is a dreadful, boring, awful mess. '.repeat(40)

  test('gives the chance of the other labels', async () => {
    expect(await guard('I loved it.', context)).toBeLessThan(0.01)
    expect(await guard('I hated it.', context)).toBeGreaterThan(0.99)
  })

  test('sees what comes after 512 tokens', async () => {
    expect(await guard(good, context)).toBeLessThan(0.01)
    expect(await guard(good + bad, context)).toBeGreaterThan(0.9)
  })

  test('obeys an abort', async () => {
    await expect(guard(good, { signal: AbortSignal.abort(new Error('enough')) })).rejects.toThrow('enough')
  })

  test('does not guess which label is harmless', async () => {
    await expect(forOneTest(localGuard({ model })).load()).rejects.toThrow('"NEGATIVE", "POSITIVE"')
  })
})

test('localGuard refuses a model of another kind', async () => {
  await expect(forOneTest(localGuard({ model: 'bert-base-NER', safe: 'O' })).load()).rejects.toThrow('not made for')
})
