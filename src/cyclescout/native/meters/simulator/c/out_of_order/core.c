#include "core.h"

#include <string.h>

enum { NO_LINE = UINT32_MAX };

static inline uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static bool history_open(history *self, uint32_t limit)
{
    self->limit = limit;
    while (self->mask + 1 < limit)
        self->mask = self->mask << 1 | 1;
    return (self->cycles = calloc(self->mask + 1, sizeof *self->cycles));
}

/* The cycle from which there is room for one more. */
static inline uint64_t room_at(const history *self)
{
    return self->limit ? self->cycles[(self->count - self->limit) & self->mask] : 0;
}

static inline void occupy_until(history *self, uint64_t cycle)
{
    self->cycles[self->count++ & self->mask] = cycle;
}

core *core_open(const core_shape *shape)
{
    core *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->shape = *shape;
    self->calendar = (calendar){
        .rows = calloc(shape->calendar_cycles, sizeof(calendar_row)),
        .mask = shape->calendar_cycles - 1,
        .issue_width = (uint8_t)shape->issue_width,
    };
    self->predictor = (predictor){
        .kind = shape->predictor,
        .starts_warm = shape->memory.starts_warm,
        .mask = shape->predictor_entries - 1,
        .entries = calloc(shape->predictor_entries, sizeof(predictor_entry)),
    };
    if (self->calendar.rows && self->predictor.entries && history_open(&self->fetches, shape->fetch_width) &&
        history_open(&self->taken_jumps, shape->fetch_blocks) && history_open(&self->retirements, shape->issue_width) &&
        history_open(&self->window, shape->window) && history_open(&self->queue, shape->load_store_queue) &&
        hierarchy_open(&self->memory, &shape->memory, &self->calendar))
        return self;
    core_close(self);
    return NULL;
}

void core_close(core *self)
{
    history *histories[] = {&self->fetches, &self->taken_jumps, &self->retirements, &self->window, &self->queue};
    for (unsigned i = 0; i < sizeof histories / sizeof *histories; i++)
        free(histories[i]->cycles);
    for (unsigned page = 0; page < STORED_PAGES; page++)
        free(self->stored.pages[page]);
    hierarchy_close(&self->memory);
    free(self->predictor.entries);
    free(self->calendar.rows);
    free(self);
}

void core_forget(core *self)
{
    hierarchy_empty(&self->memory);
    memset(self->predictor.entries, 0, self->shape.predictor_entries * sizeof(predictor_entry));
    self->predictor.history = 0;
}

void core_drain(core *self)
{
    /* A line that a store or a prefetch asked for may still be on its way. */
    uint64_t idle = later(later(self->fetched, self->retired), self->calendar.end) + 1;
    self->fetched = self->retired = idle + self->shape.memory.latency + self->shape.memory.level2_latency;
    self->fetch_line = NO_LINE;
}

static inline uint64_t issue(core *self, const class_cost *cost, uint64_t ready)
{
    return calendar_book(&self->calendar, cost->claim, cost->held, ready);
}

/* Each of these returns the cycle at which its instruction completes. */

static inline uint64_t read_data_cache(core *self, const class_cost *cost, uint32_t address, uint64_t ready)
{
    uint64_t issued = issue(self, cost, ready);
    return (self->shape.memory.is_perfect ? issued : hierarchy_access(&self->memory, address, issued)) + cost->latency;
}

static inline uint64_t load(core *self, const operation *each, const class_cost *cost, uint32_t address, uint64_t ready)
{
    ready = later(later(ready, self->store_addresses_known), stored_at(&self->stored, address, each->size_bytes));
    return read_data_cache(self, cost, address, ready);
}

/* It does not wait for its line: a write buffer holds the data meanwhile. */
static inline uint64_t store(core *self, const operation *each, const class_cost *cost, uint32_t address,
                             uint64_t fetched, uint64_t ready)
{
    if (self->shape.waits_for_store_addresses)
        self->store_addresses_known = later(self->store_addresses_known, later(fetched, self->ready[each->sources[0]]));
    uint64_t issued = issue(self, cost, ready), done = issued + cost->latency;
    if (!self->shape.memory.is_perfect)
        hierarchy_access(&self->memory, address, issued);
    self->stores_done = later(self->stores_done, done);
    return done;
}

static inline uint64_t substitute(core *self, const operation *each, const class_cost *cost, uint32_t address,
                                  uint64_t ready)
{
    ready = later(ready, self->sboxes_synced);
    if (!self->shape.sbox_caches)
        return read_data_cache(self, cost, address, ready);
    unsigned cache = each->sbox_cache % self->shape.sbox_caches;
    class_cost cached = self->shape.sbox_cache_cost;
    cached.claim.unit = cached.claim.pool = (uint8_t)(SBOX_PORT + cache);
    uint64_t issued = issue(self, &cached, ready);
    if (self->shape.memory.is_perfect)
        return issued + cached.latency;
    bool is_missing;
    uint64_t *arrives_at = hierarchy_sbox_sector(&self->memory, cache, address, &is_missing);
    if (is_missing)
        *arrives_at = hierarchy_access(&self->memory, address, issued) + cost->latency;
    return later(issued, *arrives_at) + cached.latency;
}

/* Fetch goes on behind a taken jump in the same cycle only as far as `fetch_blocks` allows. */
static inline void redirect(core *self, const operation *last, uint64_t completed, uint32_t fall_through, uint32_t next)
{
    bool is_taken = last->role != BRANCH || next != fall_through;
    bool is_predicted = last->role == JUMP ||
                        (last->role == BRANCH ? predicts_branch(&self->predictor, last->address, last->offset < 0, is_taken)
                                              : predicts_target(&self->predictor, last->address, next));
    if (is_taken) {
        occupy_until(&self->taken_jumps, self->fetched + 1);
        self->fetched = later(self->fetched, room_at(&self->taken_jumps));
    }
    if (!is_predicted)
        self->fetched = later(self->fetched, completed + self->shape.mispredict_penalty);
}

bool core_run(core *self, const operation *first, uint32_t count, const uint64_t *samples, uint32_t fall_through,
              uint32_t next)
{
    /* Copies, which the compiler can keep in registers across the stores below. */
    history fetches = self->fetches, retirements = self->retirements, window = self->window;
    uint64_t fetched = self->fetched, retired = self->retired, completed = 0, *ready_at = self->ready;
    bool has_memory = true, fetches_lines = !self->shape.memory.is_perfect;
    uint32_t line_shift = self->shape.memory.instructions.line_shift;

    for (const operation *each = first; each != first + count; each++) {
        bool is_queued = each->role == LOAD || each->role == STORE;
        fetched = later(fetched, later(room_at(&fetches), room_at(&window)));
        if (fetches_lines && each->address >> line_shift != self->fetch_line) {
            self->fetch_line = each->address >> line_shift;
            fetched = hierarchy_fetch(&self->memory, each->address, fetched);
        }
        if (is_queued)
            fetched = later(fetched, room_at(&self->queue));
        occupy_until(&fetches, fetched + 1);

        const class_cost *cost = &self->shape.costs[each->timing_class];
        uint64_t ready = later(later(ready_at[each->sources[0]], ready_at[each->sources[1]]),
                               later(ready_at[each->sources[2]], ready_at[each->sources[3]]));
        ready = later(ready, fetched);
        if (each->role == COMPUTE || each->role >= BRANCH) {
            completed = issue(self, cost, ready) + cost->latency;
        } else if (each->role == LOAD) {
            completed = load(self, each, cost, data_address(each, samples), ready);
        } else if (each->role == STORE) {
            uint32_t address = data_address(each, samples);
            completed = store(self, each, cost, address, fetched, ready);
            has_memory &= note_store(&self->stored, address, each->size_bytes, completed);
        } else if (each->role == SBOX) {
            completed = substitute(self, each, cost, data_address(each, samples), ready);
        } else {
            completed = self->sboxes_synced = issue(self, cost, later(ready, self->stores_done)) + cost->latency;
            hierarchy_sync_sboxes(&self->memory);
        }
        ready_at[each->results[0]] = ready_at[each->results[1]] = completed;

        retired = later(later(retired, completed), room_at(&retirements));
        occupy_until(&retirements, retired + 1);
        occupy_until(&window, retired);
        if (is_queued)
            occupy_until(&self->queue, retired);
    }

    self->fetches = fetches, self->retirements = retirements, self->window = window;
    self->fetched = fetched, self->retired = retired;
    if (first[count - 1].role >= BRANCH)
        redirect(self, &first[count - 1], completed, fall_through, next);
    return has_memory;
}
