// The hooks that several views share: loading, acting, settling and focus.
import type { RefObject } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { Refused } from './api.ts'

interface Loaded<T> {
  readonly value?: T
  readonly problem?: string | undefined
}

/** Loads again when `version` changes. The old value stays meanwhile, and if loading fails. An answer that was overtaken is dropped. */
export function useLoaded<T>(
  load: () => Promise<T>,
  version?: unknown,
): Loaded<T> & { readonly reload: () => Promise<void> } {
  const [loaded, setLoaded] = useState<Loaded<T> & { readonly turn: number }>({ turn: 0 })
  const turns = useRef(0)
  async function reload(): Promise<void> {
    const turn = ++turns.current
    const next = await load().then(
      (value) => ({ value, problem: undefined }),
      (error) => ({ problem: error instanceof Refused ? error.message : 'The server did not answer.' }),
    )
    setLoaded((old) => (turn > old.turn ? { ...old, ...next, turn } : old))
  }
  useEffect(() => void reload(), [version])
  return { ...loaded, reload }
}

/** Single keys, except while the reader is typing in a field. */
export function useKeys(actions: Readonly<Record<string, () => unknown>>): void {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const action = actions[event.key?.toLowerCase()]
      const isTyping =
        event.target instanceof Element && event.target.matches('input:not([type=checkbox]), textarea, select')
      if (!action || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return
      event.preventDefault()
      action()
    }
    addEventListener('keydown', press)
    return () => removeEventListener('keydown', press)
  })
}

interface Action {
  readonly busy: boolean
  readonly problem: string | undefined
  /** What was to be acted on is no longer there. */
  readonly gone: boolean
  readonly act: (work: () => Promise<unknown>) => Promise<void>
}

export function useAction(): Action {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<unknown>()
  async function act(work: () => Promise<unknown>): Promise<void> {
    setBusy(true)
    setError(undefined)
    await work().catch(setError)
    setBusy(false)
  }
  const unanswered = error === undefined ? undefined : 'No answer came. The log shows whether this took effect.'
  const refusal = error instanceof Refused ? error : undefined
  return { busy, problem: refusal?.message ?? unanswered, gone: refusal?.status === 404, act }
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

/** Whether any part of an element is on the screen. */
export function useInSight(element: RefObject<Element | null>): boolean {
  const [inSight, setInSight] = useState(false)
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setInSight(changes.at(-1)?.isIntersecting ?? false))
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])
  return inSight
}

/** Follows `value`, but changes at most once in so many milliseconds. */
export function useThrottled<T>(value: T, ms: number): T {
  const [held, setHeld] = useState({ value, at: Date.now() })
  useEffect(() => {
    if (value === held.value) return undefined
    const timer = setTimeout(() => setHeld({ value, at: Date.now() }), held.at + ms - Date.now())
    return () => clearTimeout(timer)
  }, [value])
  return held.value
}

/** Puts the keyboard on an element whenever `when` changes and is not false. */
export function useFocus<Element extends HTMLElement>(when: unknown = true): RefObject<Element | null> {
  const element = useRef<Element>(null)
  useLayoutEffect(() => {
    if (when !== false) element.current?.focus()
  }, [when])
  return element
}
