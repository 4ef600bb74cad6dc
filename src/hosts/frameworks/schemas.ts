// `guard()` runs for each request, and turning its tools' schemas into JSON Schema would be most of its work.

/**
 * Converts each zod schema once, since such a schema never changes. One that has a default is converted each time,
 * because a function may make the default anew.
 */
export function oncePerSchema<Source, Converted>(
  convert: (schema: Source) => Converted,
): (schema: Source) => Converted {
  const kept = new WeakMap<object, Converted>()
  return (schema) => {
    const key: { '~standard'?: { vendor?: string } } = Object(schema)
    if (key['~standard']?.vendor !== 'zod' || '$schema' in key) return convert(schema)
    if (kept.has(key)) return kept.get(key) as Converted
    const converted = convert(schema)
    if (!JSON.stringify(converted ?? null).includes('"default":')) kept.set(key, converted)
    return converted
  }
}
