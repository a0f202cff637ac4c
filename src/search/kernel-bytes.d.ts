/** wasm/count-terms.ts, compiled, in base 64. The build writes the module. */
export declare const KERNEL_BYTES: string
/** What the kernel puts in place of each accented letter. */
export declare const PLAIN_LETTERS: number[]
