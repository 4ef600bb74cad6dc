// The part to copy: a model drives the robot with JSON commands, and each one goes through the door.
import { createDoor, loadPolicy, type Model, memory, type Turn } from 'doorward'
import type { Room } from './room.ts'

export type Robot = (model: Model | undefined, request: string) => Promise<Turn>

export async function openRobot(room: Room): Promise<Robot> {
  const door = createDoor({
    policy: await loadPolicy(new URL('doorward.yaml', import.meta.url)),
    store: memory(),
    lists: { blocks: () => [...room.blocks.keys()], things: () => [...room.things.keys()] },
    tools: {
      put: { run: ({ object }, { signal }) => room.put(String(object), signal) },
      go: { run: ({ object }, { signal }) => room.go(String(object), signal) },
      find: { run: ({ object }) => room.find(String(object)) },
      // The person's "stop" has already aborted the signal of any walk.
      stop: { run: () => 'Stopped.' },
    },
  })
  const chat = door.conversation({ id: 'room', user: 'you' })

  return (model, request) =>
    chat.turn(model, request, {
      system: `You drive a robot. The objects in its room are: ${[...room.things.keys()].join(', ')}.`,
      calls: 'command', // one JSON object, such as {"action": "put", "object": "red"}
      fast: false, // the model goes first, and the classifier is its fallback
      clarify: true, // but an unclear request gets a question, not a model's guess
    })
}
