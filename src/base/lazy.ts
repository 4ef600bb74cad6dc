/** Builds a value when it is first asked for. A large regular expression costs too much to build at import. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => {
    value ??= build()
    return value
  }
}
