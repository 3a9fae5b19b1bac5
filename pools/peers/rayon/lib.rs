//! Rayon: a private pool of N threads.
//!
//! Rayon's cheapest task that can be waited for is one spawned in a scope. A scope lives on a
//! stack, so a sleeping thread holds one open for outside submissions. To wait for idle is to put a
//! fresh scope in its place and let the old one end.

use rayon::iter::{split, ParallelIterator};
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::ffi::c_void;
use std::os::raw::c_int;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{mpsc, Arc, Mutex, RwLock};
use std::thread::{self, JoinHandle};

/// A C pointer, whose owner answers for its use on other threads.
type Arg = usize;
type Task = extern "C" fn(Arg);
type Body = extern "C" fn(Arg, usize, usize);

thread_local! {
    /// The id of this thread's pool, which is quicker than asking Rayon.
    static WORKER_OF: Cell<usize> = const { Cell::new(0) };
    /// The scope of the task that this thread is running.
    static SCOPE: Cell<*const Scope<'static>> = const { Cell::new(ptr::null()) };
}

struct HeldScope {
    scope: &'static Scope<'static>, // valid until `end`
    used: AtomicBool,               // relaxed: ordered by the lock around it
    release: mpsc::SyncSender<()>,
    holder: JoinHandle<()>,
}

impl HeldScope {
    fn open(threads: &Arc<ThreadPool>) -> Option<Self> {
        let threads = Arc::clone(threads);
        let (publish, published) = mpsc::sync_channel(1);
        let (release, released) = mpsc::sync_channel(1);
        let hold = move || {
            threads.in_place_scope(|scope: &Scope<'static>| {
                publish.send(scope as *const Scope as Arg).ok();
                released.recv().ok();
            })
        };
        let holder = thread::Builder::new().spawn(hold).ok()?;
        let scope = unsafe { &*(published.recv().ok()? as *const Scope) };
        Some(HeldScope { scope, used: AtomicBool::new(false), release, holder })
    }

    /// Returns once the scope's tasks, and theirs, have run.
    fn end(self) {
        drop(self.release);
        self.holder.join().ok();
    }
}

pub struct Pool {
    id: usize,
    threads: Arc<ThreadPool>,
    outside: RwLock<HeldScope>,
    waiting: Mutex<()>,
}

/// Runs a task on a worker, which sends the task's children to the same scope.
fn run_in(scope: &Scope<'static>, task: Task, arg: Arg) {
    SCOPE.with(|current| {
        let outer = current.replace(scope);
        task(arg);
        current.set(outer);
    })
}

#[no_mangle]
pub extern "C" fn rayon_create(workers: usize, stack_size: usize) -> *mut c_void {
    static POOLS_MADE: AtomicUsize = AtomicUsize::new(0); // relaxed: only makes ids differ
    let id = POOLS_MADE.fetch_add(1, Relaxed) + 1;
    let create = || {
        let builder = ThreadPoolBuilder::new()
            .num_threads(workers)
            .stack_size(stack_size)
            .start_handler(move |_| WORKER_OF.with(|pool| pool.set(id)));
        let threads = Arc::new(builder.build().ok()?);
        let outside = RwLock::new(HeldScope::open(&threads)?);
        Some(Box::new(Pool { id, threads, outside, waiting: Mutex::new(()) }))
    };
    create().map_or(ptr::null_mut(), |pool| Box::into_raw(pool).cast())
}

/// # Safety
/// `pool` is from `rayon_create`, and no other outside thread uses it.
#[no_mangle]
pub unsafe extern "C" fn rayon_destroy(pool: *mut Pool) {
    rayon_wait_idle(&*pool);
    Box::from_raw(pool).outside.into_inner().unwrap().end();
}

#[no_mangle]
pub extern "C" fn rayon_submit(pool: &Pool, task: Task, arg: Arg) -> c_int {
    let job = move |scope: &Scope<'static>| run_in(scope, task, arg);
    // The running task keeps its scope alive.
    match unsafe { SCOPE.with(Cell::get).as_ref() } {
        Some(scope) if rayon_is_inside(pool) => scope.spawn(job),
        _ => {
            let held = pool.outside.read().unwrap();
            held.used.store(true, Relaxed);
            held.scope.spawn(job);
        }
    }
    0
}

#[no_mangle]
pub extern "C" fn rayon_wait_idle(pool: &Pool) {
    let _one_at_a_time = pool.waiting.lock().unwrap();
    while pool.outside.write().unwrap().used.load(Relaxed) {
        let fresh = HeldScope::open(&pool.threads).expect("no thread to hold a scope");
        let old = std::mem::replace(&mut *pool.outside.write().unwrap(), fresh);
        old.end();
    }
}

#[no_mangle]
pub extern "C" fn rayon_enter(pool: &Pool, root: Task, arg: Arg) {
    pool.threads.scope(move |scope| run_in(scope, root, arg));
}

#[no_mangle]
pub extern "C" fn rayon_join(pool: &Pool, left: Task, left_arg: Arg, right: Task, right_arg: Arg) {
    // By reference, so that the closures are small and no register has to be saved for them.
    let halves = [(left, left_arg), (right, right_arg)];
    if rayon_is_inside(pool) {
        join_inside(&halves);
    } else {
        join_outside(pool, &halves);
    }
}

#[inline(always)]
fn join_inside([left, right]: &[(Task, Arg); 2]) {
    rayon::join(move || left.0(left.1), move || right.0(right.1));
}

#[cold]
#[inline(never)]
fn join_outside(pool: &Pool, [left, right]: &[(Task, Arg); 2]) {
    pool.threads.install(move || rayon_join(pool, left.0, left.1, right.0, right.1));
}

/// `split` halves ranges as adaptively as Rayon's other iterators do, and hands over whole ranges.
#[no_mangle]
pub extern "C" fn rayon_for(pool: &Pool, count: usize, grain: usize, body: Body, arg: Arg) {
    let halve = move |(begin, end): (usize, usize)| {
        let middle = begin + (end - begin) / 2;
        if end - begin > grain.max(1) {
            ((begin, middle), Some((middle, end)))
        } else {
            ((begin, end), None)
        }
    };
    if count > 0 {
        let run = move |(begin, end)| body(arg, begin, end);
        pool.threads.install(move || split((0, count), halve).for_each(run));
    }
}

#[no_mangle]
pub extern "C" fn rayon_is_inside(pool: &Pool) -> bool {
    WORKER_OF.with(Cell::get) == pool.id
}
