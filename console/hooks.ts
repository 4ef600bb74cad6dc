// The hooks that several views share: loading, acting, settling and focus.
import type { RefObject } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { Refused } from './api.ts'

interface Loaded<T> {
  readonly value?: T
  readonly problem?: string
}

/** Loads again when `version` changes, showing the old value meanwhile. An answer that was overtaken is dropped. */
export function useLoaded<T>(load: () => Promise<T>, version?: unknown): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T> & { readonly turn: number }>({ turn: 0 })
  const turns = useRef(0)
  useEffect(() => {
    const turn = ++turns.current
    const show = (next: Loaded<T>): void => setLoaded((old) => (turn > old.turn ? { ...next, turn } : old))
    load().then(
      (value) => show({ value }),
      (error) => show({ problem: error instanceof Refused ? error.message : 'The server did not answer.' }),
    )
  }, [version])
  return loaded
}

interface Action {
  readonly busy: boolean
  readonly problem: string | undefined
  readonly act: (work: () => Promise<unknown>) => Promise<void>
}

export function useAction(): Action {
  const [busy, setBusy] = useState(false)
  const [problem, setProblem] = useState<string>()
  async function act(work: () => Promise<unknown>): Promise<void> {
    setBusy(true)
    setProblem(undefined)
    await work().catch((error) =>
      setProblem(error instanceof Refused ? error.message : 'No answer came. The log shows whether this took effect.'),
    )
    setBusy(false)
  }
  return { busy, problem, act }
}

/** Longer than a double click, and than it takes to see that something has changed. */
const SETTLE_MS = 700

/** False for a moment after `what` appears or changes: a click or key that soon was meant for what was there before. */
export function useSettled(what: unknown): boolean {
  const [settled, setSettled] = useState<{ what: unknown }>()
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ what }), SETTLE_MS)
    return () => {
      clearTimeout(timer)
      setSettled(undefined)
    }
  }, [what])
  return settled !== undefined && settled.what === what
}

/** Puts the keyboard on an element whenever `when` changes and is not false. */
export function useFocus<Element extends HTMLElement>(when: unknown = true): RefObject<Element | null> {
  const element = useRef<Element>(null)
  useLayoutEffect(() => {
    if (when !== false) element.current?.focus()
  }, [when])
  return element
}
