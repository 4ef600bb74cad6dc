# yaml-language-server: $schema=../../policy.schema.json
version: 1

tools: # delete_ticket is not listed, so it does not exist
  read_ticket:
    risk: safe
    args:
      customer: { owner: true } # nobody reads another's ticket
      id: { type: integer, minimum: 1 }
  send_email:
    risk: dangerous
    args:
      to: { recipient: ["*@example.com"] }
      body: { type: string, maxLength: 2000 }
    limits:
      - { max: 20, per: 1h }

features:
  triage:
    output: { labels: [billing, access, other] }

limits:
  - { max: 100, per: 1h }
retention: { log: 90d }
