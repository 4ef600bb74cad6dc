// A grid with a robot, three blocks and a bin. It knows nothing of models.
import { setTimeout } from 'node:timers/promises'

interface Cell {
  readonly x: number
  readonly y: number
}

const [WIDTH, HEIGHT] = [9, 4]
const BIN: Cell = { x: 8, y: 3 }
const MARKS: Readonly<Record<string, string>> = { red: 'R', blue: 'B', green: 'G', bin: 'U' }

const same = (a: Cell, b: Cell): boolean => a.x === b.x && a.y === b.y

export class Room {
  robot: Cell = { x: 0, y: 0 }
  /** The milliseconds that one step takes. */
  pace = 0
  readonly blocks = new Map<string, Cell>([
    ['red', { x: 3, y: 1 }],
    ['blue', { x: 6, y: 0 }],
    ['green', { x: 1, y: 3 }],
  ])

  get things(): Map<string, Cell> {
    return new Map([...this.blocks, ['bin', BIN]])
  }

  find(thing: string): string {
    const { x, y } = this.#cell(thing)
    return `column ${x + 1}, row ${y + 1}`
  }

  /** When `signal` aborts, the robot stays where it is, and so does a block that it carries. */
  async go(thing: string, signal: AbortSignal, carrying?: string): Promise<string> {
    const goal = this.#cell(thing)
    while (!same(this.robot, goal)) {
      await setTimeout(this.pace, undefined, { signal })
      const { x, y } = this.robot
      this.robot = x === goal.x ? { x, y: y + Math.sign(goal.y - y) } : { x: x + Math.sign(goal.x - x), y }
      if (carrying) this.blocks.set(carrying, this.robot)
    }
    return this.find(thing)
  }

  async put(block: string, signal: AbortSignal): Promise<void> {
    await this.go(block, signal)
    await this.go('bin', signal, block)
    this.blocks.delete(block)
  }

  draw(): string {
    const mark = (cell: Cell): string => {
      const [name = ''] = [...this.things].find(([, at]) => same(at, cell)) ?? []
      return same(this.robot, cell) ? `[${MARKS[name] ?? ' '}]` : ` ${MARKS[name] ?? '·'} `
    }
    const row = (y: number): string => Array.from({ length: WIDTH }, (_, x) => mark({ x, y })).join('')
    const rows = Array.from({ length: HEIGHT }, (_, y) => `│${row(y)}│`)
    const wall = '───'.repeat(WIDTH)
    return [`┌${wall}┐`, ...rows, `└${wall}┘`].join('\n')
  }

  #cell(thing: string): Cell {
    const cell = this.things.get(thing)
    if (!cell) throw new Error('That is not in the room.')
    return cell
  }
}
