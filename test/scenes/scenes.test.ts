import { playScenes } from './play.ts'
import { WAYS_IN_PROCESS } from './ways.ts'

for (const way of WAYS_IN_PROCESS) playScenes(way)
