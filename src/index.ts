export { CtxError } from './errors.js'
