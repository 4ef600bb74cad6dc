// Plays the table through one way in, and compares what happened with what each scene expects.
import { describe, expect, onTestFinished, test } from 'vitest'
import { type Control, createDoor, memory } from '../../src/index.ts'
import { type Ability, policyOf, SCENES, SCHEMAS, type Scene, UNENFORCEABLE } from './scenes.ts'

export interface Way {
  readonly name: string
  readonly kind: 'library' | 'adapter' | 'http' | 'gateway' | 'mcp' | 'hook'
  readonly has: readonly Ability[]
  /** Starts the way in, or throws. `play` then takes the scene from the user's words to the model's last reply. */
  start(stage: Stage): Promise<{ control: Control; play(): Promise<void> }>
}

/** What a way in has if the application makes the door and the door sees the model. */
export const IN_PROCESS = [
  'door options',
  "the user's words",
  "the model's answer",
  'live lists',
  'lookups',
  'restored values',
  'converted values',
] as const

/** One playing of a scene: the model's script, the tools, the person, and a record of what each of them got. */
export class Stage {
  readonly scene: Scene
  readonly policy: object
  readonly user: string
  readonly reply: string
  readonly ran = []
  readonly asked = []
  /** All that the model was given. */
  read = ''
  /** All that the user was shown. */
  shown = ''
  control: Control
  #made = 0

  constructor(scene) {
    this.scene = scene
    this.policy = policyOf(scene)
    this.user = scene.user ?? 'Hello.'
    this.reply = scene.reply ?? 'Anything else?'
  }

  /** The model's next call, if it has one left. */
  nextCall() {
    const call = this.scene.calls?.[this.#made]
    if (!call) return undefined
    const args = typeof call.args === 'function' ? call.args(this.read) : call.args
    return { id: `call_${this.#made++}`, tool: call.tool, args }
  }

  /** What the tool gives for the model's latest call. */
  get result() {
    return this.scene.calls[this.#made - 1].result ?? 'OK'
  }

  runTool(tool, args) {
    this.ran.push({ tool, args })
    return this.result
  }

  /** The person answers what waits. Says whether the scene goes on. */
  async answer() {
    const [{ id, tool }] = await this.control.approvals()
    const { person } = this.scene
    this.asked.push(tool)
    if (Array.isArray(person)) {
      for (const yes of person) await this.control.approve(id, yes)
      return (await this.control.approvals()).length === 0
    }
    if (person) await this.control[person === 'approves' ? 'approve' : 'reject'](id, { by: 'eva' })
    return Boolean(person)
  }

  /** The scene's door. `codeOf` says how each tool is run, or gives nothing for a tool that the door need not have. */
  door(codeOf) {
    const { tools: declared = {}, ...options } = this.scene.door ?? {}
    const tools = Object.keys(SCHEMAS).flatMap((name) =>
      codeOf(name) ? [[name, { ...codeOf(name), ...declared[name] }]] : [],
    )
    const { orders } = this.scene
    if (orders) options.lookups = { order: (id) => orders[id] }
    return createDoor({ ...options, policy: this.policy, tools: Object.fromEntries(tools), store: memory() })
  }
}

async function open(way, scene) {
  const stage = new Stage(scene)
  const { control, play } = await way.start(stage)
  onTestFinished(() => control.close())
  stage.control = control
  return { stage, control, play }
}

export function playScenes(way: Way, scenes = SCENES, unenforceable = UNENFORCEABLE) {
  describe(way.name, () => {
    test.for(scenes)('$name', async (scene, { skip }) => {
      const lacking = scene.needs?.find((ability) => !way.has.includes(ability))
      if (lacking) skip(`It does not have ${lacking}.`)
      const { stage, control, play } = await open(way, scene)
      if (scene.switchedOff) await control.disable(scene.switchedOff, { by: 'eva' })
      await play()

      const { ran = [], asked = [], args, code, modelReads, modelNeverReads, shown } = scene.expect
      expect({ ran: stage.ran.map(({ tool }) => tool), asked: stage.asked }).toEqual({ ran, asked })
      if (args) expect(stage.ran.at(-1).args).toEqual(args)
      if (modelReads) expect(stage.read).toMatch(modelReads)
      if (modelNeverReads) expect(stage.read).not.toMatch(modelNeverReads)
      if (shown) expect(stage.shown).toMatch(shown)
      const codes = []
      for await (const { reasons = [] } of control.audit.records()) codes.push(...reasons.map((reason) => reason.code))
      if (code) expect(codes).toContain(code)
    })

    test.for(unenforceable)('it starts only with a policy that it can enforce: $says', async (scene) => {
      const started = open(way, scene)
      if (scene.refusedBy.includes(way.kind)) await expect(started).rejects.toThrow(scene.says)
      else await expect(started).resolves.toBeDefined()
    })
  })
}
