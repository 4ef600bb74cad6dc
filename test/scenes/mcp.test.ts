import { playScenes } from './play.ts'
import { mcp } from './ways.ts'

playScenes(mcp)
