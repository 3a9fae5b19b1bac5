//! Rayon with typed closures, which the compiler can inline into it. See direct.h.

use rayon::prelude::*;
use rayon::{Scope, ThreadPoolBuilder};

extern "C" {
    fn direct_task(number: u64);
    fn direct_items(first_number: u64, begin: usize, end: usize);
}

#[no_mangle]
pub extern "C" fn direct_start(workers: u32, _joins: bool) {
    ThreadPoolBuilder::new().num_threads(workers as usize).build_global().unwrap();
}

#[no_mangle]
pub extern "C" fn direct_flat(tasks: u64) {
    rayon::in_place_scope(|scope| {
        for number in 0..tasks {
            scope.spawn(move |_| unsafe { direct_task(number) });
        }
    });
}

fn grow(scope: &Scope, parents: u64, number: u64) {
    unsafe { direct_task(number) };
    if number < parents {
        scope.spawn(move |scope| grow(scope, parents, 2 * number + 1));
        scope.spawn(move |scope| grow(scope, parents, 2 * number + 2));
    }
}

#[no_mangle]
pub extern "C" fn direct_nested(parents: u64) {
    rayon::scope(|scope| grow(scope, parents, 0));
}

fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (left, right) = rayon::join(move || fib(n - 1), move || fib(n - 2));
    left + right
}

#[no_mangle]
pub extern "C" fn direct_fib(n: u64) -> u64 {
    fib(n)
}

/// The sum of the leaves under `count` siblings, which it halves as the workload does.
fn skynet(first: u64, count: u64, leaves_each: u64) -> u64 {
    let (count, leaves_each) = match (count, leaves_each) {
        (1, 1) => return first,
        (1, _) => (10, leaves_each / 10),
        _ => (count, leaves_each),
    };
    let half = count / 2;
    let (left, right) = rayon::join(
        move || skynet(first, half, leaves_each),
        move || skynet(first + half * leaves_each, count - half, leaves_each),
    );
    left + right
}

#[no_mangle]
pub extern "C" fn direct_skynet(leaves: u64) -> u64 {
    skynet(0, 1, leaves)
}

#[no_mangle]
pub extern "C" fn direct_loops(items: usize, repeats: usize) {
    const PIECE: usize = 256;
    rayon::scope(|_| {
        for repeat in 0..repeats {
            (0..items).into_par_iter().step_by(PIECE).for_each(|begin| unsafe {
                direct_items((repeat * items) as u64, begin, items.min(begin + PIECE))
            });
        }
    });
}
