/** Builds a value when it is first asked for. A large regular expression costs too much to build at import. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => {
    value ??= build()
    return value
  }
}

/** Like `lazy`, for work that may fail, such as loading a model. After a failure, the next use tries again. */
export function lazyRetried<Value>(build: () => Promise<Value>): () => Promise<Value> {
  let building: Promise<Value> | undefined
  return () => {
    building ??= build().catch((error: unknown) => {
      building = undefined
      throw error
    })
    return building
  }
}

/** Works out the value for each key once. When it holds `most` values, it forgets them all and starts again. */
export function memoized<T>(make: (key: string) => T, most = Number.POSITIVE_INFINITY): (key: string) => T {
  const made = new Map<string, T>()
  return (key) => {
    const known = made.get(key)
    if (known !== undefined || made.has(key)) return known as T
    const value = make(key)
    if (made.size >= most) made.clear()
    made.set(key, value)
    return value
  }
}
