// The errors of the HTTP API. They are for requests that the door never decided on: a denied call is a normal
// response.
export const STATUSES = {
  400: 'The request cannot be used.',
  401: 'No known token.',
  403: 'The wrong kind of token, Host or Origin.',
  404: 'Nothing waits under that id.',
  409: 'The call was edited after it was shown.',
  413: 'The body is too large.',
  415: 'The body is not marked as JSON.',
  429: 'Too many requests.',
  502: 'The provider behind the gateway cannot be reached, or its reply cannot be read.',
  503: 'The store is away, or the server is stopping.',
} as const

export class HttpError extends Error {
  readonly status: keyof typeof STATUSES
  readonly code: string

  constructor(status: HttpError['status'], code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }
}
