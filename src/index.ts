export { CtxError } from './errors.js'
export { openWorkspace, type Workspace } from './library.js'
export type { Preview, PreviewItem } from './output/schemas/preview.js'
export type { PreviewRequest } from './preview/request.js'
