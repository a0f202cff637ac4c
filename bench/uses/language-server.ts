import { spawn } from 'node:child_process'
import { pathToFileURL } from 'node:url'

export interface LanguageServer {
  ask<T>(method: string, params: unknown): Promise<T>
  tell(method: string, params: unknown): void
  stop(): void
}

interface Message {
  id?: number
  method?: string
  params?: { items?: unknown[]; type?: unknown }
  result?: unknown
}

/** As much of the Language Server Protocol as it takes to ask for symbols and references. */
export async function startServer(command: string, root: string, tellsStatus: boolean): Promise<LanguageServer> {
  const [program = '', ...words] = command.split(' ')
  const child = spawn(program, words, { cwd: root, stdio: ['pipe', 'pipe', 'inherit'] })
  const waiting = new Map<number, (result: unknown) => void>()
  const send = (message: object): void => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message })
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
  }
  // The server of Java answers with nothing until it has imported the project.
  let settle = (): void => {}
  const settled = new Promise<void>((resolve) => {
    settle = resolve
  })
  let unread = Buffer.alloc(0)
  child.stdout.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk])
    for (let body = unread.indexOf('\r\n\r\n') + 4; body >= 4; body = unread.indexOf('\r\n\r\n') + 4) {
      const end = body + Number(/Content-Length: (\d+)/.exec(unread.toString('latin1', 0, body))?.[1])
      if (end > unread.length) return
      const { id, method, params, result } = JSON.parse(unread.toString('utf8', body, end)) as Message
      unread = unread.subarray(end)
      if (params?.type === 'ServiceReady') settle()
      if (id !== undefined && method) send({ id, result: params?.items?.map(() => ({})) ?? null })
      else if (id !== undefined) waiting.get(id)?.(result)
    }
  })
  const server: LanguageServer = {
    ask: <T>(method: string, params: unknown) =>
      new Promise<T>((resolve) => {
        const id = waiting.size
        waiting.set(id, resolve as (result: unknown) => void)
        send({ id, method, params })
      }),
    tell: (method, params) => send({ method, params }),
    stop: () => void child.kill(),
  }
  const uri = pathToFileURL(root).href
  await server.ask('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'root' }],
    capabilities: { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } },
    // The syntax server of TypeScript would answer from one file while the project loads.
    initializationOptions: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
  })
  server.tell('initialized', {})
  if (tellsStatus) await settled
  return server
}
