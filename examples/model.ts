import type { Model } from 'doorward'
import { openaiChat } from 'doorward/models'

/** The model that MODEL names, if any: at MODEL_URL, or else OpenAI's. */
export async function modelFrom({ MODEL, MODEL_URL, MODEL_KEY }: NodeJS.ProcessEnv): Promise<Model | undefined> {
  if (!MODEL && MODEL_URL) throw new Error('MODEL_URL is set. Name the model too, in MODEL.')
  if (!MODEL) return undefined
  const { default: OpenAI } = await import('openai')
  // OPENAI_API_KEY is for OpenAI alone, so another server gets a key of its own.
  const client = new OpenAI(MODEL_URL ? { baseURL: MODEL_URL, apiKey: MODEL_KEY || 'none' } : {})
  return openaiChat(client, { model: MODEL, ...(MODEL_URL && { temperature: 0 }) })
}
