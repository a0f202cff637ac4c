import { z } from 'zod'

export const count = z.int().nonnegative()
export const line = z.int().positive()
