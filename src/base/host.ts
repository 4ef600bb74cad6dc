// Reads and matches the host names that a policy or an option lists.

const DOMAIN = /^[a-z\d_-]+(?:\.[a-z\d_-]+)*$/
// A top-level domain, or a country's registry such as co.uk. Anyone can buy a name under these.
const REGISTRY = /^(?:[^.]+|(?:ac|co|com|edu|go|gob|gov|me|ne|net|or|org)\.[a-z]{2})$/

/** Well-known services that give each customer a name directly under their own. */
const SHARED_HOSTS = `github.io gitlab.io bitbucket.io codeberg.page githubusercontent.com readthedocs.io gitbook.io
  vercel.app netlify.app pages.dev workers.dev r2.dev trycloudflare.com deno.dev fly.dev onrender.com railway.app surge.sh
  up.railway.app herokuapp.com glitch.me replit.app replit.dev repl.co val.run lovable.app pythonanywhere.com streamlit.app
  hf.space modal.run supabase.co web.app firebaseapp.com firebaseio.com amplifyapp.com cloudfront.net ondigitalocean.app
  ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev loca.lt duckdns.org ddns.net nip.io sslip.io blogspot.com
  wordpress.com tumblr.com substack.com wixsite.com weebly.com webflow.io notion.site myshopify.com sharepoint.com
  onmicrosoft.com atlassian.net zendesk.com`
/** Clouds, whose customers also have names under each region and service, as in `*.s3.eu-west-1.amazonaws.com`. */
const CLOUD =
  /(?:^|\.)(?:(?:amazonaws|appspot|googleusercontent|digitaloceanspaces|storage\.googleapis)\.com|(?:windows|azurewebsites|azurestaticapps|azureedge|cloudfunctions)\.net|on\.aws|run\.app)$|^googleapis\.com$/

export const isDomain = (name: string): boolean => name.length <= 253 && DOMAIN.test(name)

/** A parsed URL's host, without the final dot that names the same place. */
export const hostOf = ({ hostname }: URL): string => (hostname.endsWith('.') ? hostname.slice(0, -1) : hostname)

export function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text)
  } catch {
    return undefined
  }
}

/** Reads `example.com` or `*.example.com` into lower-case ASCII. A wildcard comes back as its suffix, `.example.com`. */
export function readHost(pattern: string, at: { fail(problem: string): never }, expected: string): string {
  const wild = pattern.startsWith('*.')
  const written = wild ? pattern.slice(2) : pattern
  const url = /^(?:[^\s/\\?#@:]+|\[[\da-f:.]+\])$/i.test(written) ? parseUrl(`http://${written}`) : undefined
  const host = url ? hostOf(url) : ''
  if (!isDomain(host) && !host.startsWith('[')) at.fail(`must be ${expected}.`)
  if (wild && REGISTRY.test(host)) at.fail(`covers every name under .${host}. Name a domain, as in *.example.com.`)
  return wild ? `.${host}` : host
}

/** Whether a pattern from `readHost` covers a hosting service's customers. Listing those makes none of them trusted. */
export const coversStrangers = (pattern: string): boolean =>
  pattern.startsWith('.') && (CLOUD.test(pattern.slice(1)) || SHARED_HOSTS.split(/\s+/).includes(pattern.slice(1)))

export const matchesHost = (pattern: string, host: string): boolean =>
  pattern.startsWith('.') ? host.endsWith(pattern) : host === pattern
