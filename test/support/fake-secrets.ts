export interface FakeSecret {
  kind: string
  /** As it is planted, with any context such as `password: `. */
  text: string
  /** What must never appear. */
  secret: string
  /** Known with no context, even inside a file name or an identifier. */
  standalone: boolean
}

const DIGITS = '0123456789'
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const LETTERS = UPPER + UPPER.toLowerCase()
const HEX = `${DIGITS}abcdef`

/** Made-up secrets of many kinds. They are built here from a seed, so that no literal in the repository looks like one. */
export function fakeSecrets(seed = 1): FakeSecret[] {
  let state = seed
  const random = (length: number, alphabet = LETTERS + DIGITS) =>
    Array.from({ length }, () => {
      state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
      return alphabet[Math.floor((state / 2 ** 32) * alphabet.length)]
    }).join('')
  const password = () => `${random(6, LETTERS)}${random(2, DIGITS)}${random(6, LETTERS)}`
  const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')
  const marker = (edge: string, type: string) => `-----${edge} ${type} ${['PRIVATE', 'KEY'].join(' ')}-----`
  const token = (kind: string, prefix: string, secret: string) => ({
    kind,
    text: prefix + secret,
    secret,
    standalone: true,
  })
  const placed = (kind: string, secret: string, plant: (secret: string) => string) => ({
    kind,
    text: plant(secret),
    secret,
    standalone: false,
  })

  return [
    token('aws_access_key', 'AKIA', random(16, `${UPPER}234567`)),
    token('github_token', 'ghp_', random(36)),
    token('github_oauth_token', 'gho_', random(36)),
    token('github_fine_grained_token', 'github_pat_', `11${random(20)}_${random(59)}`),
    token('gitlab_token', 'glpat-', random(20)),
    token('openai_key', 'sk-', `${random(20)}${btoa('OpenAI')}${random(20)}`),
    token('openai_project_key', 'sk-proj-', random(64)),
    token('anthropic_key', 'sk-ant-api03-', `${random(93)}AA`),
    token('google_api_key', 'AIza', random(35)),
    token('google_oauth_token', 'ya29.', random(60)),
    token('google_client_secret', 'GOCSPX-', random(28)),
    token('stripe_key', 'sk_live_', random(24)),
    token('stripe_webhook_secret', 'whsec_', random(32)),
    token('hugging_face_token', 'hf_', random(34, LETTERS)),
    token('slack_token', 'xoxb-', `${random(12, DIGITS)}-${random(12, DIGITS)}-${random(24)}`),
    token('npm_token', 'npm_', random(36)),
    token('pypi_token', 'pypi-Ag', random(70)),
    token('sendgrid_key', 'SG.', `${random(22)}.${random(43)}`),
    token('shopify_token', 'shpat_', random(32, HEX)),
    token('linear_key', 'lin_api_', random(40)),
    token('digitalocean_token', 'dop_v1_', random(64, HEX)),
    token('databricks_token', 'dapi', random(32, HEX)),
    token('groq_key', 'gsk_', random(52)),
    token('vault_token', 'hvs.', random(40)),
    token('docker_token', 'dckr_pat_', random(27)),
    token('age_key', 'AGE-SECRET-KEY-1', random(58, UPPER + DIGITS)),
    token('jwt', `${encoded({ alg: 'HS256' })}.${encoded({ sub: random(8) })}.`, random(43)),
    placed('aws_secret_key', random(40, `${LETTERS}${DIGITS}`), (secret) => `aws_secret_access_key = ${secret}`),
    placed('azure_account_key', `${random(86)}==`, (secret) => `AccountName=store;AccountKey=${secret};Protocol=https`),
    placed('yaml_password', password(), (secret) => `password: ${secret}`),
    placed('quoted_password', password(), (secret) => `db_password = "${secret}"`),
    placed('json_client_secret', random(32), (secret) => `{"client_secret": "${secret}"}`),
    placed('environment_token', random(32, HEX), (secret) => `DEPLOY_TOKEN=${secret}`),
    placed('password_flag', password(), (secret) => `--password ${secret}`),
    placed('xml_password', password(), (secret) => `<password>${secret}</password>`),
    placed('url_password', password(), (secret) => `https://deploy:${secret}@example.com/app.git`),
    placed('database_url', password(), (secret) => `postgres://app:${secret}@db.example.com:5432/app`),
    placed('query_token', random(24), (secret) => `https://example.com/feed?access_token=${secret}&page=2`),
    placed('curl_user', password(), (secret) => `curl -u deploy:${secret} example.com`),
    placed('bearer_header', random(40), (secret) => `Authorization: Bearer ${secret}`),
    placed('basic_header', btoa(`deploy:${password()}`), (secret) => `Authorization: Basic ${secret}`),
    placed('api_key_header', random(32, HEX), (secret) => `X-Api-Key: ${secret}`),
    placed('cookie', random(32), (secret) => `Cookie: theme=dark; sid=${secret}`),
    placed('set_cookie', random(32), (secret) => `Set-Cookie: session=${secret}; HttpOnly`),
    placed(
      'slack_webhook',
      random(24),
      (secret) => `https://hooks.slack.com/services/T${random(8, UPPER)}/B${random(8, UPPER)}/${secret}`,
    ),
    placed('agent_mail_registration_token', random(43), (secret) => `registration_token="${secret}"`),
    placed('private_key', random(64), (secret) =>
      [marker('BEGIN', 'RSA'), `MII${random(61)}`, secret, `${random(22)}==`, marker('END', 'RSA')].join('\n'),
    ),
    placed('private_key_cut_short', random(30), (secret) => `${marker('BEGIN', 'OPENSSH')}\n${secret}`),
  ]
}
