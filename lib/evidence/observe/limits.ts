/** As the kernel's own limit: a longer chain of symlinks is a loop. */
export const SYMLINK_HOPS_MAX = 40;
