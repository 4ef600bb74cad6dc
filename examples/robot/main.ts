// Gives the robot requests, and draws the room whenever it changes.
import { requests, say, showTurn } from '../terminal.ts'
import { openRobot } from './robot.ts'
import { Room } from './room.ts'

const SAMPLES = [
  'go to the green block => {"action": "go", "object": "green"}',
  'where is the blue one? => Happy to help! {"action": "find", "object": "blue"} Anything else?',
  'throw away the red block => {"action": "yeet", "object": "red"}',
  'find the green block => {"action": "find", "object": "gre',
  'put the purple block in the bin => {"action": "put", "object": "purple"}',
  'hmm, the blue one => {"action": "put", "object": "blue"}',
]

const room = new Room()
const robot = await openRobot(room)
let drawn = room.draw()
say(`${drawn}\n[ ] is the robot, U the bin, and R, G and B the blocks.`)

for await (const { model, text, typed } of requests(SAMPLES)) {
  room.pace = typed ? 200 : 0
  const done = robot(model, text).then((turn) => {
    showTurn(turn)
    if (room.draw() !== drawn) say(room.draw())
    drawn = room.draw()
  })
  // The keyboard stays open during a walk, so that "stop" is heard.
  if (!typed) await done
}
