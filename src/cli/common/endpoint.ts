// From flags and the environment to a model.
import { DoorwardError } from '../../base/error.ts'
import { anthropic } from '../../models/anthropic.ts'
import { openaiChat } from '../../models/openai-chat.ts'
import type { Model } from '../../models/types.ts'
import { badInput } from './input.ts'

export interface EndpointFlags {
  readonly model?: string
  readonly url?: string
  readonly anthropic?: boolean
}

/** A shorter one is a stand-in for a local server, such as "ollama". */
const SHORTEST_KEY = 16

async function sdk<Module>(name: string, loading: Promise<Module>): Promise<Module> {
  try {
    return await loading
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error
    throw new DoorwardError('needs-package', `This model needs a package beside Doorward. Run: npm install ${name}`)
  }
}

/** A provider's key never goes to a server that --url names: that one has its own, or needs none. */
export async function modelOf(flags: EndpointFlags): Promise<{ model: Model; secrets: string[] } | undefined> {
  const { model, url } = flags
  if (!model && (url || flags.anthropic)) throw badInput('Name the model too, with --model NAME.')
  if (!model) return undefined
  if (url !== undefined && !(URL.canParse(url) && /^https?:/i.test(url)))
    throw badInput('--url takes a whole address, such as http://localhost:11434/v1.')
  const variable = url ? 'DOORWARD_API_KEY' : flags.anthropic ? 'ANTHROPIC_API_KEY' : 'OPENAI_API_KEY'
  const key = process.env[variable]?.trim() || undefined
  if (!key && !url) throw badInput(`Set ${variable} to your key, or name a server of your own with --url.`)
  const secrets = key && key.length >= SHORTEST_KEY ? [key] : []
  const settings = { apiKey: key ?? 'none', ...(url && { baseURL: url }) }
  if (flags.anthropic) {
    const { default: Anthropic } = await sdk('@anthropic-ai/sdk', import('@anthropic-ai/sdk'))
    return { model: anthropic(new Anthropic({ ...settings, authToken: null }), { model }), secrets }
  }
  const { default: OpenAI } = await sdk('openai', import('openai'))
  return { model: openaiChat(new OpenAI(settings), { model }), secrets }
}
