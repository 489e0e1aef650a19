#include "src/base/workers.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

enum { MOST_THREADS = 256, MEMORY_PER_THREAD = 256 << 20, WAIT_NS = 50000000, SECOND = 1000000000 };

static atomic_size_t spare_threads;

/* Returns how many it got. */
static size_t take_threads(size_t wanted)
{
    size_t spare = spare_threads;
    while (!atomic_compare_exchange_weak(&spare_threads, &spare, spare - MIN(spare, wanted)))
        continue;
    return MIN(spare, wanted);
}

static void *run_task(void *state)
{
    const struct task *task = state;
    task->run(task->context);
    return NULL;
}

bool task_start(struct task *task)
{
    size_t taken = take_threads(1);
    task->threaded = taken && pthread_create(&task->thread, NULL, run_task, task) == 0;
    spare_threads += taken - task->threaded;
    return task->threaded;
}

void task_finish(struct task *task)
{
    if (task->threaded)
        pthread_join(task->thread, NULL);
    else
        run_task(task);
    spare_threads += task->threaded;
    task->threaded = false;
}

struct crew {
    const struct work *work;
    pthread_mutex_t lock;
    pthread_cond_t offered, produced;
    size_t begun, allowed; /* the items below these */
    bool stopping;
    bool *done;
};

static void *serve(void *state)
{
    struct crew *crew = state;
    pthread_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        if (crew->begun == crew->allowed) {
            pthread_cond_wait(&crew->offered, &crew->lock);
            continue;
        }
        size_t item = crew->begun++;
        pthread_mutex_unlock(&crew->lock);
        crew->work->produce(crew->work->context, item);
        pthread_mutex_lock(&crew->lock);
        crew->done[item] = true;
        pthread_cond_signal(&crew->produced);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The end of the items that may be held beside `first`: one in work and one done a thread. */
static size_t end_of_window(const struct work *work, size_t first, size_t threads)
{
    size_t end = first;
    if (!work->weights)
        return work->count;
    for (uint64_t room = work->room; end < MIN(work->count, first + 2 * threads); end++) {
        uint64_t weight = work->weights[end];
        if (weight > room)
            break;
        room -= weight;
    }
    return MAX(end, first + 1);
}

/* Lets the items below `allowed` begin, and waits a moment for this one. */
static bool await(struct crew *crew, size_t item, size_t allowed)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + WAIT_NS) / SECOND;
    until.tv_nsec = (until.tv_nsec + WAIT_NS) % SECOND;
    pthread_mutex_lock(&crew->lock);
    for (; crew->allowed < allowed; crew->allowed++)
        pthread_cond_signal(&crew->offered);
    while (!crew->done[item] && pthread_cond_timedwait(&crew->produced, &crew->lock, &until) == 0)
        ;
    bool done = crew->done[item];
    pthread_mutex_unlock(&crew->lock);
    return done;
}

void work_in_order(const struct work *work)
{
    struct crew crew = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                        PTHREAD_COND_INITIALIZER, .done = xcalloc(work->count, sizeof(bool))};
    pthread_t threads[MOST_THREADS];
    /* The caller mostly waits, so a worker takes its place. */
    size_t taken = take_threads(MAX(work->count, 1) - 1), started = 0;
    while (taken && started <= taken && !pthread_create(&threads[started], NULL, serve, &crew))
        started++;
    bool going = true;
    for (size_t item = 0; going && item < work->count; item++) {
        if (!started)
            work->produce(work->context, item);
        while (started && going && !await(&crew, item, end_of_window(work, item, started)))
            going = !work->waiting || work->waiting(work->context, item);
        going = going && (!work->consume || work->consume(work->context, item));
    }
    pthread_mutex_lock(&crew.lock);
    crew.stopping = true;
    pthread_cond_broadcast(&crew.offered);
    pthread_mutex_unlock(&crew.lock);
    while (started)
        pthread_join(threads[--started], NULL);
    spare_threads += taken;
    free(crew.done);
}

/* A thread's stack and heap count against the limit before they are used. */
size_t workers_allow(size_t wanted)
{
    cpu_set_t processors;
    if (!wanted)
        wanted = sched_getaffinity(0, sizeof processors, &processors) == 0
                     ? (size_t)CPU_COUNT(&processors)
                     : MOST_THREADS; /* there are more than the set can hold */
    wanted = MIN(MIN(wanted, mem_limit() / MEMORY_PER_THREAD), MOST_THREADS);
    spare_threads = MAX(wanted, 1) - 1;
    return spare_threads + 1;
}
