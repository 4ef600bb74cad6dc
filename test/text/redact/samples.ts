// Made-up values. «Marks» show what must be hidden, and a ¦ splits each key so that no scanner takes it for real.
const random = (length) => 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8'.repeat(20).slice(0, length)
const PEM = `-----BEGIN RSA PRI¦VATE KEY-----\n${random(64)}\n${random(40)}==`

export const SAMPLES = {
  'redact-01-timestamp-not-card': ['Retry queued at 1767225600009 for card «4242 4242 4242 4242».'],
  'redact-03-sk-inside-words': [
    'The risk-weighted-quarterly-forecast-2031 job uses «sk-pro¦j-FAKE0000_fake1111-FAKE2222_fake3333-FAKE4444fake5555» today.',
  ],
  'redact-05-lowercase-iban': ['pay the deposit to «gb21 test 0000 0012 3456 78» before friday'],
  'redact-06-references-not-secrets': [
    `MAX_TOKENS=2048\nAuthorization: Bearer \${BILLING_TOKEN}\nDB_PASSWORD=«fake-Pa55-not-real-9»`,
  ],
  'redact-08-image-bytes': [
    `{"caption": "From «omar.reyes@example.net»", "image_url": "data:image/png;base64,iVBORw0KGgoAAAA/AI¦za${'FAKE0'.repeat(7)}/AAAAAAA="}`,
  ],
  'provider keys': [
    ...['gh¦p_', 'github_¦pat_', 'gl¦pat-', 'xo¦xb-12-', 'sk_¦live_', 'np¦m_', 'h¦f_', 'gs¦k_', 'sk¦-', 'wh¦sec_'].map(
      (prefix) => `use «${prefix}${random(36)}», please`,
    ),
    `«AK¦IAIOSFODNN7EXAMPLE» and aws_secret_access_key = «wJalr¦XUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»`,
    `https://maps.example.com/api?key=«AI¦za${random(35)}»&q=1`,
    `«S¦G.${random(22)}.${random(43)}»`,
    `got «ey¦JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${random(43)}».`,
    `https://«hooks.sl¦ack.com/services/T00000000/B00000000/${random(24)}»`,
    `https://api.telegram.org/«bot123456789:A¦A${random(33)}»/getMe`,
  ],
  'private keys': [
    `a\n«${PEM}\n-----END RSA PRI¦VATE KEY-----»\nb`,
    `{"key": "«${PEM.replaceAll('\n', '\\n')}»\\n"}`,
    `if (pem.startsWith('-----BEGIN PRI¦VATE KEY-----')) return parse(pem)`,
  ],
  passwords: [
    'postgres://app:«s3cr@t!»@db.internal:5432/app',
    'redis://:«hunter2»@cache:6379 and curl -u admin:«letmein» https://example.com',
    '{"dbPassword": "«correct \\"horse\\" battery»", "user": "app"}',
    '"{\\"password\\":\\"«hunter»\\"}"',
    'db:\n  password: «swordfish»\n  port: 5432',
    'password: «swordfish» # rotate\npassword = «swordfish»\n',
    'Server=db;Password=«Tr0ub4dor»;Encrypt=true',
    'my password is «hunter2». Mi contraseña es «Verano2024!»',
    'My password is «Password123!» and the PIN is «4821».',
    'my password is «swordfish»',
    'POSTGRES_PASSWORD=«postgres» ADMIN_PASSWORD=«MyPassword» STRIPE_KEY=«9f8e7d6c5b4a39281706f5e4»',
    '<password>«hunter2»</password> --password «hunter2»',
    `Authorization: Bearer «${random(30)}»\nX-Api-Key: «${random(20)}»`,
    'Cookie: «session=9f8e7d6c5b4a39281706f5e4»; theme=dark',
  ],
  contact: [
    '{"body":"Hi,\\n«ana@example.com»\\t«o\'neil+x@mail.example.co.uk»."}',
    'https://example.com/?to=«ana%40example.com»&x=1 \x1b[31m«josé@example.es»\x1b[0m 请发给«li@example.cn»谢谢',
    'Call «+44 20 7946 0958», «(415) 555-0132» or «415-555-0132 x12».',
    'Mi móvil es «612345678», o llama al «91 123 45 67». Tel.: «+34 612 34 56 78»',
    'You can reach me on «0412 345 678». His phone number, «5550132999», is new.',
    'from «203.0.113.7»:443 and «2001:db8::8a2e:370:7334», MAC «00:1A:2B:3C:4D:5E»',
    'id,mail,phone,card\n7,«ana@example.com»,«415-555-0132»,«4242424242424242»\n',
  ],
  numbers: [
    '«4111-1111-1111-1111» 12/29, «3782 822463 10005» and «5555 5555 5555 4444» 123',
    'IBAN «ES91 2100 0418 4502 0005 1332» para el pago, «DE89370400440532013000»',
    'SSN «078-05-1120», DNI «12345678Z», «X1234567L», CPF «123.456.789-09», RUT «12.345.678-5», «GODE561231HDFRRN09»',
    'Passport No. «X1234567» was issued. Your social security number on file is «078 05 1120».',
    "Driver's license: «D123-4567-8901»\nMRN: «00482913»\nMember ID: «XJH123456789»\nTax ID «12-3456789»",
    'account number «12345678», sort code «20-00-00», routing number is «021000021»',
    'NHC: «368503».\nNASS: «28 78451304 03».\ncédula de ciudadanía «1.020.304.050»',
    '<td>Passport</td><td>«X1234567»</td> | **Account number** | «12345678» |',
  ],
  names: [
    'Ask «Maria Gonzalez» or Dr. «Okonkwo-Baptiste» about it. «John F. Kowalczyk» agreed.',
    'my name is «priya raman» and I need help',
    'Nombre: «Iria».\nApellidos: «de la Fuente Souto».',
    '{"firstName": "«Xiu»", "name": "read_file"}',
    'Dear Mr. «Smith»,',
    'Patient: «SMITH, JOHN» DOB 1970\nName: «JOHN SMITH»\n',
    'Name: «John Doe» Email: none',
    'Thanks, «Jennifer» I will. «Mark Smith» and «Bill Turner» came.',
  ],
  streets: [
    'Ship it to «221B Baker Street, London NW1 6XE» today',
    '«1600 Pennsylvania Ave NW, Apt. 4\nWashington, DC 20500»',
    'Vivo en «Calle de Alcalá 42, 3º B, 28014 Madrid» desde mayo',
    '«Hauptstraße 5, 10115 Berlin» and «12 rue de la Paix» and «PO Box 123»',
  ],
  'everyday material': [
    'commit 4c4ed34f8a1b2c3d4e5f60718293a4b5c6d7e8f9 at 2026-03-01T12:30:45.123Z, 550e8400-e29b-41d4-a716-446655440000',
    'version 10.0.19041.1, Chrome/120.0.0.0, pkg==10.2.3.14, 127.0.0.1:8080, 0.0.0.0, std::vector, 12:30:45',
    'git@github.com:acme/app.git lodash@4.17.21 icon@2x.png @types/node',
    'password: string\npassword = getPassword()\ntoken: user.token,\nconnect(password=password)\nsecret: process.env.SECRET',
    'Enter your password to continue. The password is incorrect. "password": "Password"',
    '{"id": 4242424242424242, "pi": 3.4242424242424242, "next_page_token": "aB3dE5gH7jK9mN1pQ2sT"}',
    'The account balance is 120000. Order 123456789 has 3 items for $1,234.56 on 2026-03-01.',
    'Will you mark the bill? May I see San Francisco in June? Install Visual Studio Code.',
    '+1234 lines, -0500, @@ -120,7 +120,9 @@',
    '[EMAIL_1] [SECRET] password=[SECRET_7f3k9q2a] Name: [NAME_2] https://u:[SECRET_1]@example.com',
  ],
}

export const marked = (sample) => sample.replaceAll('¦', '')
export const plain = (sample) => marked(sample).replace(/[«»]/g, '')
