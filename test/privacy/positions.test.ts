import { describe, expect, test } from 'vitest'
import { MASK, maskSecrets } from '../../src/privacy/redact.js'
import { fakeSecrets } from '../support/fake-secrets.js'

const generated = Array.from(
  { length: 12 },
  (_, seed) => fakeSecrets(seed + 1).find(({ kind }) => kind === 'yaml_password').secret,
)

/** In each form, `§` stands for the secret. Here the place alone tells, so a plain word is masked too. */
const CERTAIN = {
  'beside a user': [
    'requests.get(url, auth=("admin", "§"))',
    'session.auth = ("deploy", "§")',
    'HTTPBasicAuth("admin", "§")',
    "HTTPDigestAuth(\n    'ann',\n    '§',\n)",
    'req.SetBasicAuth("admin", "§")',
    'smtp.login(user, "§")',
    'ftp.login("ann@example.com", "§")',
    'new NetworkCredential("ann", "§", "CORP")',
    'new UsernamePasswordCredentials("ann", "§");',
    'new PasswordAuthentication("ann", "§".toCharArray())',
    'Credentials.basic(username, "§")',
    'client.get(url).basic_auth("ann", Some("§"))',
    "request.basic_auth 'ann', '§'",
    "$client->get($url, ['auth' => ['admin', '§']]);",
    'DriverManager.getConnection(url, "scott", "§")',
    'mysqli_connect("localhost", "root", "§", "shop")',
    "new PDO($dsn, $user, '§');",
    'smtp.PlainAuth("", "ann@example.com", "§", host)',
    'url.UserPassword("ann", "§")',
    'conn.simple_bind_s("cn=admin,dc=example", "§")',
    'signInWithEmailAndPassword(auth, email, "§")',
    'User.objects.create_user("ann", "ann@example.com", "§")',
    'jdbc:oracle:thin:scott/§@db',
    'sqlplus -S scott/§@orcl',
    'echo "root:§" | chpasswd',
    "RUN echo 'app:§' | sudo chpasswd",
    'chpasswd <<< "root:§"',
    'htpasswd -bc .htpasswd ann §',
    'htpasswd -nb ann §',
    'rabbitmqctl add_user ann §',
    'smbclient //host/share -U ann%§',
    'net user ann § /add',
    'lftp -u ann,§ host',
    'Buffer.from("ann:§").toString("base64")',
    'CREATE USER ann IDENTIFIED BY §;',
  ],
  'after a telling name in the call': [
    'page.fill("#password", "§")',
    "await page.locator('input[name=password]').fill('§')",
    "await page\n  .getByLabel('Password')\n  .fill('§')",
    "cy.get('[data-cy=password]').type('§')",
    'driver.find_element(By.ID, "password").send_keys("§")',
    'driver.findElement(By.name("passwd")).sendKeys("§");',
    "fill_in 'Password', with: '§'",
    "await user.type(screen.getByLabelText('Password'), '§')",
    "$browser->type('password', '§')",
    '<input type="password" value="§">',
    'When I fill in "Password" with "§"',
    'keyring.set_password("mail", "ann", "§")',
    'passwordField.sendKeys("§")',
    'document.getElementById("password").value = "§"',
    'jwt.sign(payload, "§")',
    'jwt.sign({ id: 1, role: "owner" }, "§", { algorithm: "HS256" })',
    'jwt.decode(token, "§", algorithms=["HS256"])',
    "JWT.encode payload, '§', 'HS256'",
    "JWT::encode($payload, '§', 'HS256');",
    'token.SignedString([]byte("§"))',
    'Algorithm.HMAC256("§")',
    "crypto.createHmac('sha256', '§')",
    'hmac.new(b"§", message, hashlib.sha256)',
    'hmac.New(sha256.New, []byte("§"))',
    "hash_hmac('sha256', $body, '§')",
    "await bcrypt.hash('§', 10)",
    'new SecretKeySpec("§".getBytes(), "AES")',
  ],
  'in a command': [
    'ConvertTo-SecureString "§"',
    "$x = ConvertTo-SecureString -AsPlainText -Force -String '§'",
    'echo "§" | docker login --password-stdin',
    'echo -n § | helm registry login example.com -u ann --password-stdin',
    "printf '%s' '§' | gh auth login --with-token",
    'echo § | sudo -S make install',
    'docker login -u ann --password-stdin <<< "§"',
    'redis-cli -a §',
    'redis-cli -h cache \\\n  -a § ping',
    'test: ["CMD", "redis-cli", "-a", "§", "ping"]',
    'sqlcmd -P §',
    "sqlcmd -S db -U sa -P '§' -Q 'select 1'",
    'mongosh -u ann -p § shop',
    'ldapsearch -x -D cn=admin -w § -b dc=example',
    'az login -u ann -p §',
    'unzip -P § backup.zip',
    '7z a -p§ backup.7z',
    'openssl pkcs12 -export -passout pass:§',
    'aws configure set aws_secret_access_key §',
    'gh secret set DEPLOY --body "§"',
    'kubectl create secret generic db --from-literal=dsn=§',
    'user ann on >§ ~* +@all',
    'ACL SETUSER ann on >§ +get',
  ],
  'under a heading': [
    '| user | password |\n|---|---|\n| ann | § |\n| bob | `§` |\n\nafter | all',
    'Service | API key | Notes\n:-- | :-- | --\nmaps | **§** | rotated in May',
    '+------+----------+\n| user | password |\n+------+----------+\n| ann  | § |\n+------+----------+',
    '  Examples:\n    | login | password |\n    | ann   | § |',
    'user,password,role\nann,§,owner\n"Lee, Bob","§",guest\n',
    '\ufeffapi_key;owner\n§;ann',
    'id\tdb_password\n1\t§',
    'user,note,password\n\nann,\nbob,"two\nlines",§',
    'user:password\nann:§',
    '| User | Password |\n|-|-|\n| ann | <code>§</code> (temporary) |',
    "CREATE TABLE `u` (\n  `id` decimal(9, 2),\n  `password` text\n);\nINSERT INTO `u` VALUES (1,'§'),\n-- second\n(2,'§');",
    'db.execute("INSERT INTO u (name, password) VALUES (?, ?)", ("ann", "§"))',
    'Benutzer,Passwort\nann,§',
    "INSERT INTO users (name, password) VALUES ('ann', '§');",
    "insert into `users` (`id`, `at`, `api_key`)\nvalues\n  (1, now(), '§'),\n  (2, f(1, 'a,b'), '§');",
    "INSERT INTO t ([name], [password]) VALUES (N'O''Neil', crypt('§', gen_salt('bf')))",
    'COPY public.users (id, password) FROM stdin;\n1\t§\n\\.',
    '<table><tr><th>User</th><th>Password</th></tr>\n<tr><td>ann</td><td><code>§</code></td></tr></table>',
    'rows = [\n  ["user", "password"],\n  ["ann", "§"],\n]',
    '@pytest.mark.parametrize("name,password", [("ann", "§"), ("bob", "§")])',
  ],
  'under a name that was not read before': ['[client]\nuser = ann\npassword = §', 'senha = "§"', '密码: "§"'],
}

/** Here the place only suggests a secret, so the value must look like one. */
const LIKELY = [
  'connect("db", "app", "§")',
  'amqp.Dial("ann", "§")',
  'keyStore.load(stream, "§".toCharArray())',
  'seed("admin", "§")',
  'gin.Accounts{"ann": "§"}',
  'assertEquals("§", account.getPassword());',
  'encrypt(data, "§")',
  'btoa("ann:§")',
  'deploytool -u ann -p §',
  'AUTH ann §',
  'Sign in as admin / §',
  'The password of the test account is:\n\n```\n§\n```',
  'ann:§@db.example.com',
  '| Password | § |',
  'USER   PASSWORD\nann    §',
  'user, password\nann, §',
  'password = "§"\ncheck(value, "§") # was §',
]

const expectMasked = (written: string, values: string[]) => {
  for (const form of [written, written.replaceAll('\n', '\r\n')])
    for (const value of values) expect(maskSecrets(form.replaceAll('§', value))).toBe(form.replaceAll('§', MASK))
}

describe.each(Object.entries(CERTAIN))('a secret %s', (_, forms) => {
  test.each(forms)('%j', (form) => expectMasked(form, [...generated, 'swordfish', 'hunter2']))
})

test.each(LIKELY)('a generated value in %j', (form) => expectMasked(form, generated))

test.each(['password\n§', 'name,value\nhost,db\nDB_PASSWORD,§'])('in a CSV file: %j', (form) => {
  expect(maskSecrets(form.replace('§', generated[0]), 'seed.csv')).toBe(form.replace('§', MASK))
})

test('a short token, and a bare word that no code explains', () => {
  expect(maskSecrets('token: "hunter2"')).toBe(`token: "${MASK}"`)
  expect(maskSecrets('Use:\n\npassword = swordfish\n', 'setup.md')).toBe(`Use:\n\npassword = ${MASK}\n`)
  const sample = 'entered = ask()\npassword = entered\n'
  expect(maskSecrets(sample, 'setup.md')).toBe(sample)
})

test.each([
  '{ password: "#pw-input" }',
  '{ password: \'input[type="password"]\', token: ".token-field" }',
  'type K = { secret: "client" | "server" }',
  'interface Options {\n  secret: "client"\n}',
  '"password": "Wachtwoord"',
  "'password' => 'Senha',",
  '<string name="api_key">API-sleutel</string>',
  'password = "Passphrase:"',
  'secret: "Value? "',
  'page.fill("#username", "annabel")',
  'page.fill("#password", password)',
  'page.click("#password", "right")',
  'login(user, "ann@example.com")',
  'signal.connect(on_login, "clicked")',
  'authenticate("default", "secondary")',
  'grant("admin", "editor")',
  'roles = ["admin", "editor", "viewer"]',
  'jwt.sign(payload, key, "HS256")',
  'createHmac("sha256", key).update("message")',
  'assert token.kind == "OpenBrace"',
  'func TestAuthWithX509v3CA(t *testing.T) {',
  'docker run -u root -p 8080:80 app',
  'mysql -u root -p shop',
  'redis-cli -a "$REDIS_PASSWORD"',
  'redis-cli -a <password>',
  'echo "$TOKEN" | docker login --password-stdin',
  'echo "done" | tee /etc/passwd',
  '| Option | Type |\n|---|---|\n| password | string |\n| host | hostname |',
  '| Secret | Used by |\n|---|---|\n| NPM_TOKEN | release |',
  '| Role | Password |\n|---|---|\n| guest | not needed |\n| ann | required |',
  '| Token | Meaning |\n|---|---|\n| IDENT | a name |',
  'login(\n  user, password,\n  host, timeout,\n)',
  'INSERT INTO users (name, password) VALUES (?, ?), (:name, :password), ($1, hashed)',
])('leaves %j alone', (text) => {
  expect(maskSecrets(text)).toBe(text)
})
