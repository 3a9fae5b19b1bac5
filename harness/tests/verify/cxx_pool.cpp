// A C++ pool that leans on what the language's runtime provides: exceptions, statics in functions,
// thread_local and global objects, virtual functions and shared_ptr.
#include <poolbench/backend.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace
{

const std::string prefix(40, 'p');
thread_local std::unique_ptr<std::string> last_label;

struct job {
    virtual ~job() = default;
    virtual void run() = 0;
};

struct call : job {
    pb_task_fn fn;
    void *arg;
    call(pb_task_fn task, void *argument) : fn(task), arg(argument) {}
    void run() override { fn(arg); }
};

struct pool {
    std::mutex lock;
    std::condition_variable has_work, is_idle;
    std::deque<std::shared_ptr<job>> queue;
    std::vector<std::thread> workers;
    std::atomic<bool> stopping{false};
    size_t unfinished = 0;

    void work()
    {
        std::unique_lock<std::mutex> held(lock);
        for (;;) {
            has_work.wait(held, [this] { return stopping || !queue.empty(); });
            if (queue.empty())
                return;
            std::shared_ptr<job> next = std::move(queue.front());
            queue.pop_front();
            held.unlock();
            next->run();
            next.reset();
            held.lock();
            if (--unfinished == 0)
                is_idle.notify_all();
        }
    }

    ~pool()
    {
        std::unique_lock<std::mutex> held(lock);
        is_idle.wait(held, [this] { return unfinished == 0; });
#ifdef STOPS_OUTSIDE_LOCK
        held.unlock();
        stopping = true;
#else
        stopping = true;
        held.unlock();
#endif
        has_work.notify_all();
        for (std::thread &worker : workers)
            worker.join();
    }
};

void *create(const pb_config *config)
try {
    auto made = std::make_unique<pool>();
    made->workers.reserve(config->workers);
    while (made->workers.size() < config->workers)
        made->workers.emplace_back(&pool::work, made.get());
    return made.release();
} catch (const std::exception &) {
    return nullptr;
}

pb_status submit(void *opaque, pb_task_fn fn, void *arg)
try {
    static const std::string label = prefix + "task";
    last_label = std::make_unique<std::string>(label);
    auto *self = static_cast<pool *>(opaque);
    auto task = std::make_shared<call>(fn, arg);
    std::lock_guard<std::mutex> held(self->lock);
    self->queue.push_back(task);
    self->unfinished++;
    self->has_work.notify_one();
    return PB_OK;
} catch (const std::exception &) {
    return PB_REJECTED;
}

void destroy(void *opaque) { delete static_cast<pool *>(opaque); }

} // namespace

PB_BACKEND(.name = "cxx", .create = create, .destroy = destroy, .submit = submit);
