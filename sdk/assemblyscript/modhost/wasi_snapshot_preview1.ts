// asc imports these from the module that has this file's name.

export declare function fd_write(descriptor: u32, vectors: usize, vectorCount: u32, written: usize): u32;
export declare function random_get(buffer: usize, length: usize): u32;
