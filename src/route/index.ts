// doorward/route: the router, and its classifier alone.
export type { Embedder } from '../base/embedder.ts'
export type { RouteInput, Routing, SlotInput } from '../base/routes.ts'
export {
  type Classification,
  type Classifier,
  type Example,
  type LearnOptions,
  learn,
  learnCached,
} from './classifier/index.ts'
export { answerOf, type Match, type Miss, type Open, type Routed } from './results.ts'
export { createRouter, type RouteOptions, type Router } from './router.ts'
export { learnWithEmbedder, type SemanticClassifier, type SemanticOptions } from './semantic.ts'
