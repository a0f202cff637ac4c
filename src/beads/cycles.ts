import { compareText } from '../base/paths.js'

/**
 * One cycle for each group of ids that all wait for each other, starting at the group's least id.
 * This is Tarjan's algorithm with its own stack, since a chain can be longer than the call stack is deep.
 */
export function findCycles(edges: ReadonlyMap<string, readonly string[]>): string[][] {
  const order = new Map<string, number>()
  const settled = new Set<string>()
  const pending: string[] = []
  const frames: { id: string; next: number; order: number; low: number }[] = []
  const cycles: string[][] = []
  const enter = (id: string): void => {
    frames.push({ id, next: 0, order: order.size, low: order.size })
    order.set(id, order.size)
    pending.push(id)
  }
  for (const start of edges.keys()) {
    if (!order.has(start)) enter(start)
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const target = edges.get(frame.id)?.[frame.next++]
      if (target !== undefined) {
        const seenAt = order.get(target)
        if (seenAt === undefined) enter(target)
        else if (!settled.has(target)) frame.low = Math.min(frame.low, seenAt)
        continue
      }
      frames.pop()
      const caller = frames.at(-1)
      if (caller) caller.low = Math.min(caller.low, frame.low)
      if (frame.low < frame.order) continue
      const group = pending.splice(pending.lastIndexOf(frame.id))
      for (const id of group) settled.add(id)
      const cycle = shortestCycle(group, edges)
      if (cycle) cycles.push(cycle)
    }
  }
  return cycles.sort((a, b) => compareText(a[0] ?? '', b[0] ?? ''))
}

function shortestCycle(group: string[], edges: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const members = new Set(group)
  const [start = ''] = group.toSorted(compareText)
  const cameFrom = new Map<string, string | undefined>([[start, undefined]])
  for (const id of cameFrom.keys()) {
    for (const target of edges.get(id) ?? []) {
      if (target === start) {
        const cycle: string[] = []
        for (let step: string | undefined = id; step !== undefined; step = cameFrom.get(step)) cycle.push(step)
        return cycle.reverse()
      }
      if (members.has(target) && !cameFrom.has(target)) cameFrom.set(target, id)
    }
  }
  return undefined
}
