/* Unicorn executes; this file gives it memory, feeds each block to the timing model, and notes why a run ended. */
#include <stdlib.h>
#include <unicorn/unicorn.h>

#include "timing.h"

enum { MAX_REGIONS = 16 };

/* `Ending` in engine.py has the same values. */
typedef enum { RETURNED, RUNAWAY, UNTIMED, BAD_READ, BAD_WRITE, BAD_FETCH, TRAPPED } ending;

typedef struct {
    uint64_t cycles, instructions;
    uint64_t block_end;     /* of the last block entered */
    uint64_t fault_address;
    uint32_t ending;
} outcome;

typedef struct {
    state *current;
    uint64_t cycles, cycle_limit;
    uc_engine *engine;
    ending ending;
    uint64_t fault_address;
    struct {
        uint64_t start, size;
        uint32_t permissions;
    } regions[MAX_REGIONS];
    unsigned region_count;
    pipeline model;
} machine;

static void stop(machine *self, ending why)
{
    if (self->ending == RETURNED)
        self->ending = why;
    uc_emu_stop(self->engine);
}

static inline void take(machine *self, step *next)
{
    next->visits++;
    self->current = next->to;
    /* The limit is kept here: handing Unicorn an instruction count would halve its speed. */
    if ((self->cycles += next->cycles) > self->cycle_limit)
        stop(self, RUNAWAY);
}

__attribute__((noinline)) static void take_new_step(machine *self, uint64_t address, uint32_t size)
{
    step *made = pipeline_add_step(&self->model, self->current, address, size);
    if (made)
        take(self, made);
    else
        stop(self, UNTIMED);
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    machine *self = context;
    for (step *next = self->current->steps; next; next = next->sibling) {
        if (next->address == address && next->size == size) {
            take(self, next);
            return;
        }
    }
    take_new_step(self, address, size);
}

/* RAM that the TLB marks as not executable spares every store Unicorn's check for self-modifying code. */
static bool on_tlb_fill(uc_engine *engine, uint64_t address, uc_mem_type access, uc_tlb_entry *entry, void *context)
{
    (void)engine;
    machine *self = context;
    uint32_t needed = access == UC_MEM_FETCH ? UC_PROT_EXEC : access == UC_MEM_WRITE ? UC_PROT_WRITE : UC_PROT_READ;
    for (unsigned i = 0; i < self->region_count; i++) {
        if (address - self->regions[i].start < self->regions[i].size && (self->regions[i].permissions & needed)) {
            entry->paddr = address;
            entry->perms = (uc_prot)self->regions[i].permissions;
            return true;
        }
    }
    self->fault_address = address;
    stop(self, access == UC_MEM_FETCH ? BAD_FETCH : access == UC_MEM_WRITE ? BAD_WRITE : BAD_READ);
    return false;
}

void machine_close(machine *self)
{
    if (self->engine)
        uc_close(self->engine);
    pipeline_free(&self->model);
    free(self);
}

machine *machine_open(int architecture, int mode, describe_block describe)
{
    machine *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->model.describe = describe;
    uc_hook hook;
    if (uc_open((uc_arch)architecture, (uc_mode)mode, &self->engine) ||
        uc_ctl_set_tcg_buffer_size(self->engine, 16u << 20) || uc_ctl_tlb_mode(self->engine, UC_TLB_VIRTUAL) ||
        uc_hook_add(self->engine, &hook, UC_HOOK_TLB_FILL, (void *)on_tlb_fill, self, 1, 0) ||
        uc_hook_add(self->engine, &hook, UC_HOOK_BLOCK, (void *)on_block, self, 1, 0)) {
        machine_close(self);
        return NULL;
    }
    return self;
}

/* Maps the caller's memory, which must outlive the machine. */
bool machine_map(machine *self, uint64_t start, uint64_t size, uint32_t permissions, void *memory)
{
    if (self->region_count == MAX_REGIONS || uc_mem_map_ptr(self->engine, start, size, permissions, memory))
        return false;
    self->regions[self->region_count].start = start;
    self->regions[self->region_count].size = size;
    self->regions[self->region_count++].permissions = permissions;
    return true;
}

/* Unicorn moves only as many bytes as the register has, and every supported host is little-endian. */
void machine_set(machine *self, int number, uint64_t value)
{
    uc_reg_write(self->engine, number, &value);
}

uint64_t machine_get(machine *self, int number)
{
    uint64_t value = 0;
    uc_reg_read(self->engine, number, &value);
    return value;
}

/* Runs from `entry` until control reaches `exit_address`. */
void machine_run(machine *self, uint64_t entry, uint64_t exit_address, uint64_t cycle_limit, outcome *result,
                 uint64_t *cycles_by_routine)
{
    self->current = &self->model.start;
    self->cycles = 0;
    self->cycle_limit = cycle_limit;
    self->ending = RETURNED;
    if (uc_emu_start(self->engine, entry, exit_address, 0, 0) && self->ending == RETURNED)
        self->ending = TRAPPED;
    *result = (outcome){
        .cycles = self->cycles,
        .instructions = pipeline_collect(&self->model, cycles_by_routine),
        .block_end = self->current->fall_through,
        .fault_address = self->fault_address,
        .ending = self->ending,
    };
}
