//! Imports many files at once, on all of the computer's cores.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// That of a main thread, for which the importers' limits on nesting are set.
const STACK: usize = 8 << 20;

/// What `work` makes of each of `items`, in their order, or the failure of the first that fails.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    static POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> =
        LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK).build());
    let pool = (POOL.as_ref()).map_err(|cause| anyhow!("cannot start a thread: {cause}"))?;
    let made: Vec<_> = pool.install(|| items.par_iter().map(&work).collect());
    made.into_iter().collect()
}
