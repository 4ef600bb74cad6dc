// Connects a real model, if the environment names one.
import type { Model } from 'doorward'
import { openaiChat } from 'doorward/models'

/** MODEL is its name, MODEL_KEY its key, and MODEL_URL its server if that is not OpenAI's. */
export async function modelFrom({ MODEL, MODEL_URL, MODEL_KEY }: NodeJS.ProcessEnv): Promise<Model | undefined> {
  if (!MODEL && !MODEL_URL) return undefined
  if (!MODEL || !(MODEL_URL || MODEL_KEY)) throw new Error('For a real model, set MODEL, and MODEL_KEY or MODEL_URL.')
  // The SDK would send the account ids and headers in these variables to any server.
  if (MODEL_URL) for (const name in process.env) if (name.startsWith('OPENAI_')) delete process.env[name]
  const { default: OpenAI } = await import('openai')
  const client = new OpenAI({ baseURL: MODEL_URL, apiKey: MODEL_KEY || 'none' })
  return openaiChat(client, { model: MODEL, ...(MODEL_URL && { temperature: 0 }) })
}
