// Only compiled: what `guard` gives back fits each framework, and tools keep their types.
import type { BaseChatModel } from '@langchain/core/language_models/chat_models'
import { Agent as MastraAgent } from '@mastra/core/agent'
import { ModelRouterLanguageModel } from '@mastra/core/llm'
import { createTool } from '@mastra/core/tools'
import * as agents from '@openai/agents'
import * as ai7 from 'ai'
import * as ai6 from 'ai6'
import type { Door } from 'doorward'
import { guard } from 'doorward/ai'
import { guard as guardLangChain } from 'doorward/langchain'
import { guard as guardMastra } from 'doorward/mastra'
import { guard as guardAgents } from 'doorward/openai-agents'
import * as langchain from 'langchain'
import { z } from 'zod'

declare const door: Door
declare const chatModel: BaseChatModel
const who = { id: 'chat', user: 'ana' }
const schema = z.object({ amount: z.number() })
const execute = async ({ amount }: { amount: number }): Promise<number> => amount

const tools = { pay: ai7.tool({ inputSchema: schema, execute }) }
const result = await ai7.generateText({ ...guard(door, { ...who, model: ai7.gateway('m'), tools }), prompt: '' })
result.staticToolResults[0]?.output satisfies number | undefined
// @ts-expect-error A name cannot be wrapped.
guard(door, { ...who, model: 'm', tools })

const pay6 = ai6.tool({ inputSchema: schema, execute })
ai6.streamText({ ...guard(door, { ...who, model: ai6.gateway('m'), tools: { pay6 } }), prompt: '' })

const model = await new agents.OpenAIProvider().getModel('m')
const payAgents = agents.tool({ name: 'pay', description: '', parameters: schema, execute })
new agents.Agent({ name: 'a', ...guardAgents(door, { ...who, model, tools: [payAgents] }) })

const payChain = langchain.tool(execute, { name: 'pay', schema })
langchain.createAgent({ ...guardLangChain(door, { ...who, model: chatModel, tools: [payChain] }) })

const pay = createTool({ id: 'pay', description: '', inputSchema: schema, execute })
const parts = guardMastra(door, { ...who, model: new ModelRouterLanguageModel('openai/gpt-5'), tools: { pay } })
new MastraAgent({ id: 'a', name: 'a', instructions: '', ...parts })
