/* Executes the instructions that Unicorn does not know. */
#include <stdlib.h>
#include <string.h>

#include "bit_operations.h"
#include "machine.h"

/* Null unless all the bytes lie in one region. */
static const uint8_t *host_memory(const machine *self, uint64_t address, size_t size)
{
    for (unsigned i = 0; i < self->region_count; i++) {
        if (address - self->regions[i].start <= self->regions[i].size - size)
            return self->regions[i].memory + (address - self->regions[i].start);
    }
    return NULL;
}

static uint64_t load(machine *self, const custom_site *site, uint64_t address)
{
    uint64_t value = 0;
    const uint8_t *bytes = host_memory(self, address, site->width_bytes);
    self->custom.loaded_from = address;
    if (bytes) {
        memcpy(&value, bytes, site->width_bytes);
    } else {
        self->fault_address = address;
        stop(self, BAD_READ);
    }
    return value;
}

/* What hardware would give for an entry that changed is not defined, so the program is wrong. */
static void check_fresh(machine *self, uint64_t address, uint64_t value)
{
    struct table_entry *entry = &self->custom.remembered[address / 4 % REMEMBERED_ENTRIES];
    if (entry->epoch == self->custom.epoch && entry->address == address && entry->value != value) {
        self->fault_address = address;
        stop(self, STALE_TABLE);
    }
    *entry = (struct table_entry){address, value, self->custom.epoch};
}

void execute_custom(machine *self, const custom_site *site)
{
    uint64_t fields[FIELD_COUNT] = {0};
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        if (site->reads[i])
            uc_reg_read(self->engine, site->reads[i], &fields[i]);
    }
    uint64_t address = site->execute(fields, site->constant);
    if (site->memory == LOADS_DATA || site->memory == LOADS_TABLE)
        fields[0] = load(self, site, address);
    if (site->memory == LOADS_TABLE)
        check_fresh(self, address, fields[0]);
    self->custom.epoch += site->memory == SYNCS_TABLES;
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        if (site->writes[i]) {
            uint64_t value = site->width_bytes == 4 ? (uint64_t)(int32_t)fields[i] : fields[i];
            uc_reg_write(self->engine, site->writes[i], &value);
        }
    }
}

bool machine_add_custom(machine *self, const custom_site *sites, size_t count)
{
    size_t slot_count = 4;
    while (slot_count < 4 * count)
        slot_count *= 2;
    if (!(self->custom.slots = calloc(slot_count, sizeof *sites)))
        return false;
    self->custom.slot_mask = slot_count - 1;
    for (size_t i = 0; i < count; i++)
        *custom_slot(&self->custom, sites[i].address) = sites[i];
    return true;
}

static void on_custom(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine, (void)size;
    run_custom(context, address);
}

/* Runs those from `first` to `last`. It must come before machine_watch, whose probes ask what they loaded. */
bool machine_hook_custom(machine *self, uint64_t first, uint64_t last)
{
    uc_hook hook;
    return !uc_hook_add(self->engine, &hook, UC_HOOK_CODE, (void *)on_custom, self, first, last);
}

static uint32_t riscv_register(machine *self, uint32_t field)
{
    uint32_t value = 0;
    uc_reg_read(self->engine, UC_RISCV_REG_X0 + (int)(field & 31), &value);
    return value;
}

/* Unicorn has moved on by one long instruction, and goes on from there. A trap costs nothing where there is none. */
static void on_trap(uc_engine *engine, uint32_t cause, void *context)
{
    enum { ILLEGAL_INSTRUCTION = 2 };
    machine *self = context;
    uint32_t next = 0, word = 0, result;
    uc_reg_read(engine, UC_RISCV_REG_PC, &next);
    const uint8_t *code = host_memory(self, next - sizeof word, sizeof word);
    if (code && cause == ILLEGAL_INSTRUCTION)
        memcpy(&word, code, sizeof word);
    if (!operate_on_bits(word, riscv_register(self, word >> 15), riscv_register(self, word >> 20), &result))
        stop(self, TRAPPED);
    else if (word >> 7 & 31)
        uc_reg_write(engine, UC_RISCV_REG_X0 + (int)(word >> 7 & 31), &result);
}

bool machine_add_bit_operations(machine *self)
{
    uc_hook hook;
    return !uc_hook_add(self->engine, &hook, UC_HOOK_INTR, (void *)on_trap, self, 1, 0);
}
