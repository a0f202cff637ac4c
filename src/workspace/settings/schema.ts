import { z } from 'zod'

const globs = (description: string) => z.array(z.string().min(1)).describe(description)
const positive = (description: string) => z.int().positive().describe(description)

/** The shape of `.ctx/config.json`. */
export const settingsSchema = z
  .strictObject({
    $schema: z.string(),
    excludes: globs('Globs of files and folders to leave out.'),
    expectedInputs: globs('Paths that must exist. An absent one degrades every bundle.'),
    evidenceGlobs: globs('Globs of further JSON files that are evidence.'),
    providerGlobs: globs('Globs of further modules that are provider surfaces.'),
    sensitivePaths: globs('Globs of files whose path may be shown, but never their content.'),
    staleAfterDays: z.number().positive().describe('The age past which evidence is stale.'),
    commandWrappers: z
      .record(z.string(), z.string())
      .describe('What to put before a suggested command, by its program: {"cargo": "rch exec --"}.'),
    maxItems: positive('The default of --max-items.'),
    maxBytes: positive('The default of --max-bytes.'),
    maxFiles: positive('The most files that a workspace may hold.'),
    brainDir: z.string().min(1).describe('A Gradata brain folder whose lessons.md is read too.'),
    lore: z
      .union([z.boolean(), z.string().min(1)])
      .describe("true reads Lore's database from its usual place; a string is the path of that database."),
  })
  .partial()

export type SettingsFile = z.infer<typeof settingsSchema>
