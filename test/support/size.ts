/** `npm run test:full` sets this, and so does continuous integration. */
export const FULL_SIZE = Boolean(process.env.FULL_SIZE)

/** The size of a long run: the smaller one keeps `npm test` quick. */
export const sized = (small, full) => (FULL_SIZE ? full : small)
