// Where the reader is. It is all in the fragment, so Back works and a view can be sent to a colleague.
import { useEffect, useState } from 'preact/hooks'
import { token } from './api.ts'

export type Place = Readonly<Record<string, string>>

export const linkTo = (place: Readonly<Record<string, string | undefined>>): string =>
  `#${new URLSearchParams(Object.entries(place).filter((entry): entry is [string, string] => Boolean(entry[1])))}`

/** A token is taken out of the address at once, so that a copied link does not carry it. */
function currentPlace(): Place {
  const { token: given, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)))
  if (given) {
    token.set(given)
    history.replaceState(null, '', linkTo(place))
  }
  return place
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace)
  useEffect(() => {
    const follow = (): void => setPlace(currentPlace())
    addEventListener('hashchange', follow)
    return () => removeEventListener('hashchange', follow)
  }, [])
  return place
}
