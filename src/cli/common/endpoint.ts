// From flags and the environment to a model.
import type { Command } from 'commander'
import { DoorwardError } from '../../base/error.ts'
import type { Model } from '../../models/index.ts'
import { badInput } from './input.ts'

export interface EndpointFlags {
  readonly model?: string
  readonly modelUrl?: string
  readonly anthropic?: boolean
}

interface Endpoint {
  readonly model: Model
  /** The key, which the door must keep out of prompts, answers and the log. */
  readonly secrets: string[]
}

/** A shorter one is a stand-in for a local server, such as "ollama". */
const SHORTEST_KEY = 16

/** Adds the flags that name a model. `purpose` says what the command does with it. */
export const endpointOptions = (command: Command, purpose: string): Command =>
  command
    .option('--model <name>', `${purpose}; its key is OPENAI_API_KEY`)
    .option('--anthropic', "use Anthropic's API; its key is ANTHROPIC_API_KEY")
    .option('--model-url <address>', 'another server with the same API; its key, if any, is DOORWARD_API_KEY')

async function importSdk<Module>(name: string, loading: Promise<Module>): Promise<Module> {
  try {
    return await loading
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error
    throw new DoorwardError('needs-package', `This model needs a package beside Doorward. Run: npm install ${name}`)
  }
}

/** An SDK takes account ids, tokens and extra headers from the environment as its client is made. */
function withoutEnvironment<Client>(create: () => Client): Client {
  const { env } = process
  process.env = {}
  try {
    return create()
  } finally {
    process.env = env
  }
}

export async function modelOf(flags: EndpointFlags): Promise<Endpoint | undefined> {
  const { model, modelUrl: baseURL } = flags
  if (!model && (baseURL || flags.anthropic)) throw badInput('Name the model too, with --model NAME.')
  if (!model) return undefined
  if (baseURL && !(URL.canParse(baseURL) && /^https?:/i.test(baseURL)))
    throw badInput('--model-url takes a whole address, such as http://localhost:11434/v1.')
  const providerKey = flags.anthropic ? 'ANTHROPIC_API_KEY' : 'OPENAI_API_KEY'
  const key = process.env[baseURL ? 'DOORWARD_API_KEY' : providerKey]?.trim() ?? ''
  if (!key && !baseURL) throw badInput(`Set ${providerKey} to your key, or name a server of your own with --model-url.`)
  const secrets = key.length >= SHORTEST_KEY ? [key] : []
  const settings = { apiKey: key || 'none', baseURL }
  // Nothing of a provider's account goes to a server that --model-url names.
  const connect = <Client>(create: () => Client): Client => (baseURL ? withoutEnvironment(create) : create())

  const { anthropic, openaiChat } = await import('../../models/index.ts')
  if (flags.anthropic) {
    const { default: Anthropic } = await importSdk('@anthropic-ai/sdk', import('@anthropic-ai/sdk'))
    const client = connect(() => new Anthropic({ ...settings, authToken: null }))
    return { model: anthropic(client, { model }), secrets }
  }
  const { default: OpenAI } = await importSdk('openai', import('openai'))
  const client = connect(() => new OpenAI(settings))
  return { model: openaiChat(client, { model }), secrets }
}
