import { playScenes } from './play.ts'
import { hook } from './ways.ts'

playScenes(hook)
