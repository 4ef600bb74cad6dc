// What approvers are told about a call and their answers to it, on each kind of store.
import { readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { postgres } from '../../src/store/postgres.ts'
import { SECRET, SERVER, scratchUrl } from '../postgres/support.ts'
import { skip } from '../support/door.ts'
import { CHROMIUM, DESKTOP, PHONE } from './browser.ts'
import { visitor } from './visit.ts'

function twoServers() {
  const url = scratchUrl()
  return { servers: 2, openStore: () => postgres(url, { secret: SECRET }) }
}

const claim = (amount, order) => ({ prepare: (office) => office.claim(amount, order) })

for (const [name, runs, options] of [
  ['SQLite', CHROMIUM, undefined],
  ['PostgreSQL, with two servers', CHROMIUM && SERVER, twoServers],
])
  describe.skipIf(!runs)(`answering on ${name}`, () => {
    const visit = visitor(options)

    test('an edit is checked as it is typed, survives leaving the card, and shows with its outcome after a reload', async () => {
      const { page, text, button, field, link, prepared, door, runs, colleague } = await visit(claim(120))
      await text('.approval h2').toBe('Refund $120 to Kim for order 1042')
      await text('blockquote').toContain('The lamp in order 1042 came broken')
      await text('.call').not.toContain('did not name')
      await text('.record').toContain('Total240')
      await text('.why').toContain('A refund over $50 needs a manager.')
      await button('Edit…').click()
      for (const [amount, problem] of [
        ['9000', '“Amount” must be at most 5000'],
        ['1,200', 'no commas'],
        ['900', 'A refund cannot exceed the order.'],
      ]) {
        await field('Amount').fill(amount)
        await text('.field:has(:focus) [role=alert]').toContain(problem)
        await text('.field:has(:focus)').not.toContain('own words')
        expect(await button('Approve edit').isDisabled()).toBe(true)
      }
      expect(await door.approvals()).toMatchObject([{ args: { amount: 120 } }])
      await field('Amount').fill('80')
      await field('Reason').selectOption({ label: 'damaged' })
      await link('Log').click()
      await page.goBack()
      await page.reload()
      await text('.approval h2').toBe('Refund $80 to Kim for order 1042')
      expect(await button('Approve').count()).toBe(0)
      const ben = await colleague('ben')
      await ben.text('.approval h2').toContain('$120')
      await button('Approve edit').click()
      await text('.result').toContain('Approved. It has not run yet.')
      await prepared.resume()
      expect(runs).toEqual([{ order_id: '1042', amount: 80, reason: 'damaged' }])
      await ben.text('.queue').toMatch(/\$80.*Done/)
      await page.reload()
      for (const seen of [text, ben.text]) {
        await seen('.result').toMatch(/Done\. It ran once\..*ana edited and approved/)
        await seen('.call').toContain('Amount80')
      }
    })

    test('two approvers who answer at once both see who answered, what and why', async () => {
      const { page, text, button, colleague } = await visit(claim(120))
      const ben = await colleague('ben')
      await button('Approve').click({ trial: true })
      // Her page learns nothing new until she has answered.
      await page.route('**/v1/state*', () => {})
      await ben.button('Reject…').click()
      await ben.page.keyboard.type('Refunded last week')
      await ben.page.keyboard.press('Enter')
      await ben.text('.result').toContain('Rejected.')
      await button('Approve').click()
      for (const seen of [text, ben.text])
        await seen('.result').toMatch(/Rejected\. It did not run\.ben rejected: Refunded last week/)
      await text('footer').toContain('Your answer came too late')
    })

    test('a call that needs two managers shows who has approved and who still must', async () => {
      const { text, button, colleague, prepared } = await visit(claim(1500, '2210'))
      await text('.people').toBe('Still needs 2 people with the role manager, other than the user.')
      const [ben, cy] = [await colleague('ben'), await colleague('cy')]
      await cy.text('.result').toContain('someone other than you')
      expect(await cy.button('Approve').count()).toBe(0)
      await button('Approve').click()
      for (const seen of [text, ben.text]) await seen('.people').toMatch(/ana approved.*Still needs 1 person/)
      await ben.button('Approve').click()
      await text('.result').toMatch(/Approved\. It has not run yet\.ana approved.*ben approved/)
      expect((await prepared.resume()).status).toBe('ran')
    })

    test('a switch, a used limit and a changed policy are announced before the answer', async () => {
      const { text, count, button, door, claim: another, file } = await visit(claim(900, '2210'))
      await door.disable('refund', { by: 'ops' })
      await text('.result').toContain('Even if you approve, it cannot run now.This action is switched off.')
      await door.enable('refund', { by: 'ops' })
      await count('.result .notice').toBe(0)
      for (const order of ['3001', '3002']) {
        const { id, resume } = await another(2400, order)
        for (const by of ['ana', 'ben']) await door.approve(id, { by, roles: ['manager'] })
        await resume()
      }
      await text('.result').toContain('over the limit of 5000')
      writeFileSync(file, readFileSync(file, 'utf8').replace('max: 5000', 'max: 9000'))
      await text('.result').toContain('The rules for this action changed')
      await button('Approve anyway').click()
      await text('.result').toContain('Approved, but it cannot run now.')
    })
  })

describe.skipIf(!CHROMIUM)('a call that cannot run', () => {
  const visit = visitor()

  test.each([
    ['a desktop', DESKTOP],
    ['a phone', PHONE],
  ])('says so on the first screen of %s, and that its records may be out of date', async (_, device) => {
    const { page, text, count, goTo, door, prepared } = await visit({ device, ...claim(900, '2210') })
    await goTo(`id=${prepared.id}`)
    await text('.record').toContain('Total4000')
    await text('.record').not.toContain('may have changed')
    await door.disable('refund', { by: 'ops' })
    await text('.record').toContain('may have changed')
    const { y, height } = await page.locator('.approval .notice:has-text("cannot run now")').first().boundingBox()
    expect(y + height).toBeLessThan(device.viewport.height)
    await door.enable('refund', { by: 'ops' })
    await count('.approval .notice.bad').toBe(0)
  })

  test('is marked in the queue before anyone opens it', async () => {
    const { page, text, count, door, publish } = await visit(claim(900, '2210'))
    await publish()
    await count('.queue li').toBe(2)
    await door.disable('publish_page', { by: 'ops' })
    await page.locator('.queue li:last-child:has-text("Cannot run")').waitFor()
    await text('.queue li:first-child').not.toContain('Cannot run')
    await door.enable('publish_page', { by: 'ops' })
    await count('.queue .badge').toBe(0)
  })
})

describe.skipIf(!CHROMIUM)('an ended call', () => {
  const visit = visitor()

  test('says that it failed, with the error, or that it expired', async () => {
    async function prepare({ claim, door }) {
      const [failed, expired] = [await claim(120), await claim(130, '2210')]
      await door.approve(failed.id, { by: 'ben', roles: ['manager'], args: { order_id: '1042', amount: 13 } })
      await failed.resume()
      skip(2 * 86_400)
      return { failed, expired }
    }
    const { text, goTo, prepared } = await visit({ prepare })
    await goTo(`id=${prepared.failed.id}`)
    await text('.result').toMatch(/It failed\..*The bank declined the card/)
    await goTo(`id=${prepared.expired.id}`)
    await text('.result').toBe('Expired. It did not run.')
    await text('.call').toContain('Amount130')
  })
})

describe.skipIf(!CHROMIUM)('a recipient whom the user did not name', () => {
  const visit = visitor()

  test("is no warning if it is the user's own address, and a stronger one if it only looks so", async () => {
    async function prepare({ door }) {
      const chat = door.conversation({ id: 't', user: { id: 'kim', email: 'kim@acme.example' }, untrusted: true })
      await chat.startTurn('Send the receipt')
      const args = { to: 'kim@acme.example', cc: 'kim@acrne.example', subject: 'Receipt', body: 'Here it is.' }
      return chat.run({ tool: 'send_email', args })
    }
    const { text } = await visit({ prepare })
    await text('.origin:not(.questioned)').toBe("This is the user's own email.")
    await text('.origin.look-alike').toContain(`This only looks like "kim@acme.example", the user's own email.`)
  })
})
