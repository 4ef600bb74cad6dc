version: 1
tools:
  search_mail:
    risk: safe
    description: Finds mail in the user's inbox.
    args:
      query: { type: string }
    result: { kind: email, id: id, name: subject, destinations: [from, to], readers: [from, to] }
  send_email:
    risk: sensitive
    description: Sends mail as the user.
    args:
      to: { recipient: "*" }
      cc: { recipient: "*", optional: true }
      subject: { is: text }
      body: { is: text }
  refund_order:
    risk: dangerous
    description: Pays a customer back.
    args:
      order: { type: string, is: object }
      amount: { type: number, maximum: 500, is: amount }
  publish_page:
    risk: dangerous
    description: Puts a page on the help site.
    args:
      title: { type: string }
      html: { type: string }
      tags: { type: array, items: { type: string }, optional: true }
