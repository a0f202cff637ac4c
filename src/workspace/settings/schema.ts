// A workspace with settings needs this at each start, and the whole of zod is slow to load.
import * as z from 'zod/mini'
import english from 'zod/v4/locales/en.js'

const text = z.string().check(z.minLength(1))
const globs = (description: string) => z.array(text).check(z.describe(description))
const positive = (description: string) => z.int().check(z.positive(), z.describe(description))

/** The shape of `.ctx/config.json`. */
export const settingsSchema = z.partial(
  z.strictObject({
    $schema: z.string(),
    excludes: globs('Globs of files and folders to leave out.'),
    expectedInputs: globs('Paths that must exist. An absent one degrades every bundle.'),
    evidenceGlobs: globs('Globs of further JSON files that are evidence.'),
    providerGlobs: globs('Globs of further modules that are provider surfaces.'),
    sensitivePaths: globs('Globs of files whose path may be shown, but never their content.'),
    staleAfterDays: z.number().check(z.positive(), z.describe('The age past which evidence is stale.')),
    commandWrappers: z
      .record(z.string(), z.string())
      .check(z.describe('What to put before a suggested command, by its program: {"cargo": "rch exec --"}.')),
    maxItems: positive('The default of --max-items.'),
    maxBytes: positive('The default of --max-bytes.'),
    maxFiles: positive('The most files that a workspace may hold.'),
    liveBeads: z.boolean().check(z.describe('false keeps to the export of the beads, so that bd is never run.')),
    brainDir: text.check(z.describe('A Gradata brain folder whose lessons.md is read too.')),
    lore: z
      .union([z.boolean(), text])
      .check(z.describe("true reads Lore's database from its usual place; a string is the path of that database.")),
  }),
)

export type SettingsFile = z.infer<typeof settingsSchema>

export const checkSettings = (value: unknown) => settingsSchema.safeParse(value, { error: english().localeError })
