#include "counters.h"

#include <string.h>

/* From SYSTEM_START, as the Armv7-M Architecture Reference Manual places them. */
enum {
    DWT_CTRL = 0x1000, DWT_CYCCNT = 0x1004, DWT_LAR = 0x1FB0, DWT_LSR = 0x1FB4,
    SYST_CSR = 0xE010, SYST_RVR = 0xE014, SYST_CVR = 0xE018, SYST_CALIB = 0xE01C,
    VTOR = 0xED08, SHPR3 = 0xED20, CPACR = 0xED88, DEMCR = 0xEDFC, FPCCR = 0xEF34
};
enum { CYCCNTENA = 1, TRCENA = 1 << 24, TICK_ENABLE = 1, TICK_CORE_CLOCK = 4, TICK_SETTINGS = 7, COUNTFLAG = 1 << 16 };
enum { TICK_MASK = 0xFFFFFF };

static uint32_t *at(const counters *self, uint32_t offset)
{
    return &self->registers[offset / 4];
}

void counters_reset(counters *self)
{
    *self = (counters){
        .registers = self->registers,
        .has_dwt = self->has_dwt,
        .tick = {.control = TICK_ENABLE | TICK_CORE_CLOCK, .reload = TICK_MASK, .value = TICK_MASK},
    };
    if (self->registers) {
        memset(self->registers, 0, SYSTEM_BYTES);
        *at(self, DWT_CTRL) = CYCCNTENA;
        *at(self, DEMCR) = TRCENA;
    }
}

uint64_t counters_read(const counters *self, uint64_t now)
{
    return self->elapsed + now + self->count_offset;
}

void counters_write(counters *self, uint64_t value, uint64_t mask, uint64_t now)
{
    uint64_t count = counters_read(self, now);
    self->count_offset += ((count & ~mask) | (value & mask)) - count;
}

/* SysTick counts down, sets its flag on reaching 0, and reloads a cycle later. */
static void tick_until(counters *self, uint64_t time)
{
    uint64_t ticks = self->tick.control & TICK_ENABLE ? time - self->accessed_at : 0;
    uint64_t value = self->tick.value, period = self->tick.reload + 1;
    if (value ? ticks >= value : self->tick.reload && ticks >= period)
        self->tick.control |= COUNTFLAG;
    self->tick.value = (uint32_t)(ticks <= value ? value - ticks : period - 1 - (ticks - value - 1) % period);
}

static void take_store(counters *self, uint32_t offset)
{
    uint32_t value = *at(self, offset);
    if (offset == DWT_CYCCNT) {
        self->count_offset = value - self->accessed_at;
    } else if (offset == SYST_CSR) {
        self->tick.control = (self->tick.control & COUNTFLAG) | (value & TICK_SETTINGS);
    } else if (offset == SYST_RVR) {
        self->tick.reload = value & TICK_MASK;
    } else if (offset == SYST_CVR) {
        self->tick.value = 0;
        self->tick.control &= ~(uint32_t)COUNTFLAG;
    }
}

static bool is_modelled(const counters *self, uint32_t offset)
{
    switch (offset) {
    case DWT_CTRL: case DWT_CYCCNT: case DWT_LAR: case DWT_LSR:
        return self->has_dwt;
    case SYST_CSR: case SYST_RVR: case SYST_CVR: case SYST_CALIB:
    case VTOR: case SHPR3: case CPACR: case DEMCR: case FPCCR:
        return true;
    default:
        return false;
    }
}

bool counters_access(counters *self, uint32_t address, uint32_t words, bool is_store, uint64_t now)
{
    uint32_t first = (address - SYSTEM_START) & ~UINT32_C(3);
    for (uint32_t word = 0; word < words; word++) {
        if (!is_modelled(self, first + 4 * word))
            return false;
    }
    for (uint32_t word = 0; word < self->stored_words; word++)
        take_store(self, self->stored_to + 4 * word);
    tick_until(self, self->elapsed + now);
    *at(self, DWT_CYCCNT) = (uint32_t)counters_read(self, now);
    *at(self, SYST_CSR) = self->tick.control;
    *at(self, SYST_RVR) = self->tick.reload;
    *at(self, SYST_CVR) = self->tick.value;
    if (first == SYST_CSR && !is_store)
        self->tick.control &= ~(uint32_t)COUNTFLAG;
    self->stored_to = first;
    self->stored_words = is_store ? words : 0;
    self->accessed_at = self->elapsed + now;
    return true;
}
